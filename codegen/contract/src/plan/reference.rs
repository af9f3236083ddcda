//! `${params.x}`, `${steps.id.field}` and `${item}` in a step's values.

use serde_json::Value;

/// What one step's values may weigh once they are filled in: their text, and 16 bytes a value.
const MAX_FILLED_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root<'a> {
    Params,
    Step(&'a str),
    Item,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Reference<'a> {
    /// What stands between the braces.
    pub text: &'a str,
    pub root: Root<'a>,
    pub path: Vec<&'a str>,
}

pub enum Piece<'a> {
    Text(&'a str),
    Reference(Reference<'a>),
}

fn is_of_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_of_name)
}

impl<'a> Reference<'a> {
    /// The one that this text starts with.
    fn leading(text: &'a str) -> Option<Self> {
        let rest = text.strip_prefix("${")?;
        let (text, after) = rest.split_at(rest.find(|c| !is_of_name(c) && c != '.')?);
        let parts: Vec<_> = text.split('.').collect();
        let (root, path) = match parts.as_slice() {
            ["params", path @ ..] if !path.is_empty() => (Root::Params, path),
            ["steps", id, path @ ..] => (Root::Step(id), path),
            ["item", path @ ..] => (Root::Item, path),
            _ => return None,
        };
        (after.starts_with('}') && !parts.contains(&"")).then(|| Self {
            text,
            root,
            path: path.into(),
        })
    }

    fn len(&self) -> usize {
        self.text.len() + "${}".len()
    }

    /// The reference, if the value is text that is one and nothing else.
    pub fn whole(value: &'a Value) -> Option<Self> {
        let text = value.as_str()?;
        Self::leading(text).filter(|reference| reference.len() == text.len())
    }
}

pub fn pieces(mut text: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let mut starts = text.match_indices("${").map(|(at, _)| at);
        let (length, piece) =
            match starts.find_map(|at| Some((at, Reference::leading(&text[at..])?))) {
                Some((0, reference)) => (reference.len(), Piece::Reference(reference)),
                Some((at, _)) => (at, Piece::Text(&text[..at])),
                None => (text.len(), Piece::Text(text)),
            };
        text = &text[length..];
        (length > 0).then_some(piece)
    })
}

/// Whether it holds no reference at any depth.
pub fn is_literal(value: &Value) -> bool {
    match value {
        Value::String(text) => pieces(text).all(|piece| matches!(piece, Piece::Text(_))),
        Value::Array(items) => items.iter().all(is_literal),
        Value::Object(fields) => fields.values().all(is_literal),
        _ => true,
    }
}

/// What a path leads to, or null. A number picks from a list, and a name takes that field of each item.
pub fn follow(value: &Value, path: &[&str]) -> Value {
    let Some((member, rest)) = path.split_first() else { return value.clone() };
    match (value, member.parse::<usize>()) {
        (Value::Array(_), Ok(index)) => follow(&value[index], rest),
        (Value::Array(items), Err(_)) => items.iter().map(|item| follow(item, path)).collect(),
        (Value::Object(_), _) => follow(&value[member], rest),
        _ => Value::Null,
    }
}

/// Whether a step runs, when this is the value of its `if`.
pub fn is_true(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(flag) => *flag,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(_) => true,
    }
}

type Find<'a> = &'a dyn Fn(&Reference) -> Result<Value, String>;

/// Puts each reference's value in its place. What is put in is never read again.
pub fn fill(template: &Value, find: Find) -> Result<Value, String> {
    Filling { find, room: MAX_FILLED_BYTES }.value(template)
}

struct Filling<'a> {
    find: Find<'a>,
    room: usize,
}

impl Filling<'_> {
    fn value(&mut self, template: &Value) -> Result<Value, String> {
        if let Some(reference) = Reference::whole(template) {
            return self.found(&reference);
        }
        match template {
            Value::String(text) => pieces(text)
                .map(|piece| self.text(piece))
                .collect::<Result<String, _>>()
                .map(Into::into),
            Value::Array(items) => items.iter().map(|item| self.value(item)).collect(),
            Value::Object(fields) => {
                fields.iter().map(|(name, field)| Ok((name, self.value(field)?))).collect()
            }
            _ => Ok(template.clone()),
        }
    }

    fn text(&mut self, piece: Piece) -> Result<String, String> {
        let reference = match piece {
            Piece::Text(text) => return Ok(text.into()),
            Piece::Reference(reference) => reference,
        };
        match self.found(&reference)? {
            Value::String(text) => Ok(text),
            scalar @ (Value::Number(_) | Value::Bool(_)) => Ok(crate::json::canonical(&scalar)),
            Value::Null => Err(format!("`${{{}}}` has no value to put in text", reference.text)),
            _ => Err(format!("`${{{}}}` is a list or an object, and not text", reference.text)),
        }
    }

    fn found(&mut self, reference: &Reference) -> Result<Value, String> {
        let value = (self.find)(reference)?;
        self.room = self.room.checked_sub(weight(&value)).ok_or_else(|| {
            format!("its references come to more than the limit of {} MiB", MAX_FILLED_BYTES >> 20)
        })?;
        Ok(value)
    }
}

fn weight(value: &Value) -> usize {
    16 + match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(fields) => fields.iter().map(|(name, it)| name.len() + weight(it)).sum(),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn filled(template: Value) -> Result<Value, String> {
        let item = json!({"name": "${item.size}", "size": 2.0, "parts": [{"id": 1}, {"id": 2}]});
        fill(&template, &|reference| Ok(follow(&item, &reference.path)))
    }

    #[test]
    fn one_reference_keeps_its_type_and_a_value_is_not_read_again() {
        let template = json!(["${item.size}", "${item.size} m", "${item.name}", "<${item.name}>"]);
        assert_eq!(filled(template), Ok(json!([2.0, "2 m", "${item.size}", "<${item.size}>"])));
        let picked = json!(["${item.parts.1.id}", "${item.parts.id}", "${item.parts.2.id}"]);
        assert_eq!(filled(picked), Ok(json!([2, [1, 2], null])));
        assert!(filled(json!("a ${item.parts}")).is_err() && filled(json!("a ${item.x}")).is_err());
    }

    #[test]
    fn any_other_dollar_and_brace_is_text() {
        let texts = json!(["${HOME}", "${params}", "${item", "${item.}", "${ item }", "${items}"]);
        assert_eq!(filled(texts.clone()), Ok(texts));
    }

    #[test]
    fn seeded_text_is_split_with_nothing_lost() {
        let parts = ["$", "{", "}", "${", "item", "params", "steps", ".", "a", "0", "é", " "];
        let (mut random, mut references) = (fastrand::Rng::with_seed(15), 0);
        for _ in 0..200_000 {
            let count = random.usize(0..12);
            let text: String = (0..count).filter_map(|_| random.choice(parts)).collect();
            let joined = pieces(&text).map(|piece| match piece {
                Piece::Text(text) => text.into(),
                Piece::Reference(reference) => {
                    references += 1;
                    format!("${{{}}}", reference.text)
                }
            });
            assert_eq!(joined.collect::<String>(), text);
        }
        assert!(references > 100);
    }

    #[test]
    fn references_that_multiply_a_value_are_refused() {
        let large = Value::from("x".repeat(1 << 20));
        let refusal = fill(&"${item}".repeat(100).into(), &|_| Ok(large.clone())).unwrap_err();
        assert!(refusal.contains("limit of 64 MiB"), "{refusal}");
    }
}
