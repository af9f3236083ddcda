//! Checks JSON text a part at a time. As a tree of values it would take many times its size.

use serde_json::value::RawValue;
use serde_json::{Deserializer, Map, Value};

use super::conform::{Checked, Conform, MAX_VALUE_DEPTH, refuse};
use super::scalars::count;

/// A part of up to this many bytes is read whole. Tests reach the other path with small values.
const SMALL: usize = if cfg!(test) { 4 } else { 64 << 10 };
/// Keywords that say nothing about a list or an object that is there.
const SILENT: [&str; 5] = ["description", "title", "default", "nullable", "aliases"];
/// Keywords that can be checked without seeing all of the parts at once.
const PIECEWISE: [&str; 7] =
    ["type", "items", "minItems", "maxItems", "properties", "required", "additionalProperties"];

impl Conform<'_> {
    /// As [`check`](Self::check), from text to text. A large object's fields may change places.
    pub fn check_text(self, schema: &Value, text: &RawValue) -> Checked<String> {
        let mut out = String::with_capacity(text.get().len());
        self.write(schema, text.get(), &mut out).map(|()| out)
    }

    fn write(self, schema: &Value, text: &str, out: &mut String) -> Checked {
        let kind = match text.as_bytes() {
            _ if text.len() <= SMALL || self.depth >= MAX_VALUE_DEPTH => None,
            [b'[', ..] => Some("array"),
            [b'{', ..] => Some("object"),
            _ => None,
        };
        match kind.and_then(|kind| Some((kind, self.piecewise(schema, kind)?))) {
            Some(("array", schema)) => self.write_list(schema, text, out),
            Some((_, schema)) => self.write_object(schema, text, out),
            None => self.own(schema, parsed(text)?).map(|it| out.push_str(&it.to_string())),
        }
    }

    /// What the schema comes to, if that admits this kind of value and needs no more than a part.
    fn piecewise<'s>(&'s self, schema: &'s Value, kind: &str) -> Option<&'s Value> {
        let has_only = |own: &[&str]| {
            let mut keywords = schema.as_object().into_iter().flat_map(Map::keys);
            keywords.all(|it| own.contains(&&**it) || SILENT.contains(&&**it))
        };
        if let Some(name) = schema["$ref"].as_str() {
            return self.piecewise(self.types.get(name).filter(|_| has_only(&["$ref"]))?, kind);
        }
        let admits = schema != false && schema.get("type").is_none_or(|wanted| wanted == kind);
        let renames = crate::aliases(&schema["properties"]).next().is_some();
        (admits && !renames && has_only(&PIECEWISE)).then_some(schema)
    }

    fn write_list(self, schema: &Value, text: &str, out: &mut String) -> Checked {
        count(schema, ["minItems", "maxItems"], parts(text).count(), "item")?;
        out.push('[');
        for (index, item) in parts(text).enumerate() {
            let written = self.below().write(&schema["items"], item, out);
            written.map_err(|it| it.inside(format_args!("[{index}]")))?;
            out.push(',');
        }
        close(out, ']');
        Ok(())
    }

    /// The small declared fields are checked together, since they have the nulls and the defaults.
    /// They come first, where a client that cuts the text short still shows them.
    fn write_object(self, schema: &Value, text: &str, out: &mut String) -> Checked {
        let (mut rest, mut small, mut parts) = (schema.clone(), Map::new(), parts(text));
        out.push('{');
        let start = out.len();
        while let (Some(key), Some(part)) = (parts.next(), parts.next()) {
            let name = parsed(key)?.as_str().unwrap_or_default().to_owned();
            let own = match schema["properties"].get(&name) {
                Some(field) => Some(field).filter(|_| part.len() > SMALL),
                None => Some(&schema["additionalProperties"]).filter(|others| *others != false),
            };
            let Some(own) = own else {
                small.insert(name, parsed(part)?);
                continue;
            };
            out.extend([key, ":"]);
            self.below().write(own, part, out).map_err(|it| it.inside(format_args!(".{name}")))?;
            out.push(',');
            if let Some(Value::Array(required)) = rest.get_mut("required") {
                required.retain(|it| *it != name);
            }
            if let Some(Value::Object(declared)) = rest.get_mut("properties") {
                declared.shift_remove(&name);
            }
        }
        let small = self.own(&rest, small.into())?.to_string();
        if small != "{}" {
            out.insert_str(start, &format!("{},", &small[1..small.len() - 1]));
        }
        close(out, '}');
        Ok(())
    }
}

fn parsed(text: &str) -> Checked<Value> {
    serde_json::from_str(text).or_else(|why| refuse(format!("cannot be read: {why}")))
}

/// The items of a list, or an object's keys and values in turn.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = &text[1..text.len() - 1];
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        let part = Deserializer::from_str(rest).into_iter::<&RawValue>().next()?.ok()?.get();
        rest = &rest[part.len()..];
        Some(part)
    })
}

fn close(out: &mut String, bracket: char) {
    out.truncate(out.trim_end_matches(',').len());
    out.push(bracket);
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use serde_json::json;

    use super::*;
    use crate::{Paths, Types};

    /// A schema, and a value that mostly fits it.
    fn case(rng: &mut Rng, types: &mut Types, depth: usize) -> (Value, Value) {
        let (mut schema, value) = match rng.usize(..if depth == 0 { 4 } else { 9 }) {
            0 => (json!({"type": "integer", "minimum": 0}), json!(rng.i32(-1..20) as f64)),
            1 => (json!({"type": "string"}), json!("a, \"b\": [c]}")),
            2 => (json!({"type": "number", "default": 1.5}), json!(null)),
            3 => (json!({}), json!({"any": [1, null, {"x": []}], "none": null})),
            4 => {
                let (each, item) = case(rng, types, depth - 1);
                let list = json!({"type": "array", "items": each, "maxItems": 3});
                (list, json!(vec![item; rng.usize(..5)]))
            }
            5 => {
                let (each, item) = case(rng, types, depth - 1);
                (json!({"type": "object", "additionalProperties": each}), json!({"k\n": item}))
            }
            6 => {
                let (target, value) = case(rng, types, depth - 1);
                let name = format!("T{}", types.len());
                types.insert(name.clone(), target);
                (json!({"$ref": name}), value)
            }
            _ => {
                let [a, b] = [(); 2].map(|()| case(rng, types, depth - 1));
                let record = json!({
                    "type": "object",
                    "properties": {"a": a.0, "b": b.0},
                    "required": &["a", "b"][..rng.usize(..3)],
                    "additionalProperties": rng.bool(),
                });
                (record, json!({"a": a.1, *rng.choice(&["b", "b", "b", "c"]).unwrap(): b.1}))
            }
        };
        match rng.usize(..30) {
            0 => schema["nullable"] = true.into(),
            1 => schema["uniqueItems"] = true.into(),
            2 => schema["minItems"] = 2.into(),
            3 => schema["type"] = "array".into(),
            _ => {}
        }
        (schema, value)
    }

    #[test]
    fn text_gets_the_verdict_and_the_value_that_its_tree_gets() {
        let mut accepted = 0;
        for seed in 0..5000 {
            let (mut rng, mut types) = (Rng::with_seed(seed), Types::new());
            let (schema, value) = case(&mut rng, &mut types, 4);
            let text = if rng.bool() { format!("{value:#}") } else { value.to_string() };
            let conform = Conform::new(&types, Paths::Keep);
            let by_text = conform.check_text(&schema, &RawValue::from_string(text).unwrap());
            let by_text = by_text.ok().map(|text| serde_json::from_str::<Value>(&text).unwrap());
            assert_eq!(by_text, conform.check(&schema, &value).ok(), "seed {seed}");
            accepted += usize::from(by_text.is_some());
        }
        assert!((1000..4000).contains(&accepted), "{accepted}");
    }

    #[test]
    fn a_fault_is_named_by_its_place_and_depth_has_its_limit() {
        let types = Types::new();
        let check = |schema: Value, text: String| {
            let text = RawValue::from_string(text).unwrap();
            let checked = Conform::new(&types, Paths::Keep).check_text(&schema, &text);
            checked.map_err(|it| it.explain("it"))
        };
        let names = json!({"properties": {"names": {"items": {"type": "string"}}}});
        let fault = check(names, r#"{"names": ["a", 1]}"#.into());
        assert_eq!(fault.unwrap_err(), "`names[1]` must be a string, not 1");
        let nested = |levels| format!("{}1{}", "[".repeat(levels), "]".repeat(levels));
        assert!(check(json!({}), nested(64)).is_ok());
        assert!(check(json!({}), nested(65)).is_err());
    }
}
