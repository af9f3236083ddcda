//! Holds YAML to the shapes that core accepts.

use dcc_contract::hint::{nearest, suggest};
use dcc_manifest::source::Span;
use dcc_manifest::yaml::{Entry, Node};

use super::keys::{Key, Shape, is_like};
use super::{Edit, Fault, repair};

pub(super) fn is_text(node: &Node) -> bool {
    node.text().is_some() && !node.is_null() && node.boolean().is_none() && node.number().is_none()
}

pub(super) struct Judge<'a> {
    /// What core does about a value that it refuses.
    pub consequence: &'a str,
    pub out: &'a mut Vec<Fault>,
}

impl Judge<'_> {
    pub fn record(&mut self, node: &Node, keys: &[Key]) {
        let mut seen = Vec::<(&str, &Span)>::new();
        for (name, entry) in node.entries().into_iter().flatten() {
            let Some((spellings, shape)) = keys.iter().find(|key| key.0.contains(&&**name)) else {
                self.out.extend(ignored(name, entry, node, keys));
                continue;
            };
            if let Some((_, first)) = seen.iter().find(|(usual, _)| *usual == spellings[0]) {
                let message = format!("`{name}` is given twice, {}", self.consequence);
                let fault = Fault::error("duplicate-key", &entry.key, message, "remove one");
                self.out.push(fault.also_at(first, "this is another spelling of it"));
            }
            seen.push((spellings[0], &entry.key));
            self.value(name, entry, &entry.value, *shape);
        }
    }

    /// `node` is the entry's value, or an item of it.
    fn value(&mut self, name: &str, entry: &Entry, node: &Node, shape: Shape) {
        let text = node.text().unwrap_or_default();
        let (wanted, label, edits): (_, String, _) = match shape {
            Shape::Anything => return,
            Shape::OrNull(_) | Shape::List(_) | Shape::Record(_) | Shape::Refused(_)
                if node.is_null() =>
            {
                return;
            }
            Shape::OrNull(inner) => return self.value(name, entry, node, *inner),
            Shape::Text if is_text(node) => return,
            Shape::Scalar if node.text().is_some() => return,
            Shape::Text | Shape::Scalar => {
                let edits = repair::quote(node, &node.span).filter(|_| !node.is_null());
                ("text", "write it in quotes".into(), edits)
            }
            Shape::Flag if node.boolean().is_some() => return,
            Shape::Flag => {
                let meant = match text.to_lowercase().as_str() {
                    "true" | "yes" | "on" => Some("true"),
                    "false" | "no" | "off" => Some("false"),
                    _ => None,
                };
                let edits = meant.and_then(|meant| repair::replace(&node.span, meant));
                ("a boolean", "write `true` or `false`, without quotes".into(), edits)
            }
            Shape::Seconds => {
                let whole = node.number().and_then(|number| number.as_u64());
                if whole.is_some_and(|whole| u32::try_from(whole).is_ok()) {
                    return;
                }
                let meant = text.trim_end_matches(".0").parse::<u32>().ok();
                let edits = meant.and_then(|meant| repair::replace(&node.span, meant.to_string()));
                ("a whole number of seconds", "write digits alone".into(), edits)
            }
            Shape::Word(words) if words.contains(&text) => return,
            Shape::Word(words) => {
                let meant = words.iter().find(|word| is_like(word, text));
                let edits = meant.and_then(|meant| repair::replace(&node.span, *meant));
                ("one of its known values", suggest(text, words.iter().copied()), edits)
            }
            Shape::List(each) => match node.items() {
                Some(items) => {
                    return items.iter().for_each(|it| self.value(name, entry, it, *each));
                }
                None => {
                    let is_item = is_text(node) && matches!(each, Shape::Text | Shape::Scalar);
                    let edits = repair::bracket(node).filter(|_| is_item);
                    ("a list", "write each item after a dash, or all in brackets".into(), edits)
                }
            },
            Shape::Record(keys) if node.entries().is_some() => {
                if name == "call_examples" && node.get("arguments").is_none() {
                    self.refuse(&node.span, "an example has no `arguments`", "add them", None);
                }
                return self.record(node, keys);
            }
            Shape::Record(_) if name == "next-tools" => {
                let edits = node.items().and_then(|_| repair::nest(entry, "on-success"));
                let problem = format!("`{name}` must be a map, and is {}", node.describe());
                let label = "put the names under `on-success` or `on-failure`";
                return self.refuse(&entry.key, &problem, label, edits);
            }
            Shape::Record(keys) => ("a map", suggest("", keys.iter().map(|key| key.0[0])), None),
            Shape::Refused(instead) => {
                return self.refuse(&entry.key, &format!("`{name}` is refused"), instead, None);
            }
        };
        let problem = format!("`{name}` needs {wanted}, and has {}", node.describe());
        self.refuse(&node.span, &problem, &label, edits);
    }

    pub fn refuse(&mut self, span: &Span, problem: &str, label: &str, edits: Option<Vec<Edit>>) {
        let message = format!("{problem}, {}", self.consequence);
        self.out.push(Fault::error("dropped-file", span, message, label).repaired_by(edits));
    }
}

fn ignored(name: &str, entry: &Entry, map: &Node, keys: &[Key]) -> Option<Fault> {
    const VITAL: [&str; 3] = ["input_schema", "source_file", "tools"];
    // The first two are reported as what they are, and the last is a place to keep an anchor.
    if name == "<<" || dcc_manifest::yaml::lacks_colon(&entry.key) || name.starts_with(['_', '.']) {
        return None;
    }
    let message = format!("dcc-mcp-core ignores `{name}`");
    let meant = keys.iter().find(|key| is_like(key.0[0], name));
    let Some((spellings, shape)) = meant else {
        let near = nearest(name, keys.iter().map(|key| key.0[0]));
        let label = near.map(|near| format!("did you mean `{near}`?")).unwrap_or_default();
        return Some(Fault::warning("ignored-key", &entry.key, message, label));
    };
    let usual = spellings[0];
    if spellings.iter().any(|spelling| map.get(spelling).is_some()) {
        return Some(Fault::warning(
            "ignored-key",
            &entry.key,
            message,
            format!("it reads `{usual}`"),
        ));
    }
    // Once it is read, a value that core refuses would cost the whole file.
    let mut trial = Vec::new();
    Judge { consequence: "", out: &mut trial }.value(usual, entry, &entry.value, *shape);
    let is_safe = trial.iter().all(|fault| !fault.diagnostic.is_error() || !fault.edits.is_empty());
    let label = format!("write `{usual}`");
    let fault = if VITAL.contains(&usual) {
        Fault::error("misspelt-key", &entry.key, message, label)
    } else {
        Fault::warning("ignored-key", &entry.key, message, label)
    };
    Some(fault.repaired_by(repair::replace(&entry.key, usual).filter(|_| is_safe)))
}
