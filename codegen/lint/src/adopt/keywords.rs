//! Brings a hand-written schema down to the keywords that a manifest has.

use dcc_contract::pattern::Pattern;
use dcc_manifest::names;
use dcc_manifest::syntax::keywords::{CONSTRAINTS, RARER, Takes};
use serde_json::{Map, Value};

/// References are written out, and could otherwise multiply without end.
const MAX_NODES: usize = 20_000;

/// Keywords that constrain nothing, so that a schema means the same without them.
const NOTES: &str = "$comment $id deprecated example examples format readOnly writeOnly";

/// Gives the schema without references, and a sentence for each thing that it no longer says.
pub(crate) fn supported(root: &Value) -> (Value, Vec<String>) {
    let mut cleaner = Cleaner { root, open: Vec::new(), nodes: 0, lost: Vec::new(), lost_rules: 0 };
    (cleaner.schema(root, "input_schema"), cleaner.lost)
}

struct Cleaner<'a> {
    root: &'a Value,
    open: Vec<&'a str>,
    nodes: usize,
    lost: Vec<String>,
    /// How many of those were rules.
    lost_rules: usize,
}

impl<'a> Cleaner<'a> {
    fn schema(&mut self, schema: &'a Value, at: &str) -> Value {
        let Some(given) = schema.as_object() else { return schema.clone() };
        self.nodes += 1;
        let mut kept =
            schema["$ref"].as_str().map(|link| self.linked(link, at)).unwrap_or_default();
        for (name, value) in given {
            let takes = RARER
                .iter()
                .chain(&CONSTRAINTS)
                .find(|known| known.name == name)
                .map(|known| known.takes);
            let below = |part: &str| format!("{at}.{part}");
            // Each of these covers only what a keyword that we lack does not.
            let is_remainder = (name == "additionalProperties"
                && given.contains_key("patternProperties"))
                || (name == "items" && given.contains_key("prefixItems"));
            let before = self.lost_rules;
            let value = match (takes, value) {
                _ if is_remainder => None,
                _ if matches!(name.as_str(), "$ref" | "$defs" | "definitions" | "$schema") => {
                    continue;
                }
                (Some(Takes::Schema), Value::Object(_) | Value::Bool(_)) => {
                    Some(self.schema(value, &below(name)))
                }
                (Some(Takes::Schemas), Value::Array(forms)) => {
                    Some(forms.iter().map(|form| self.schema(form, &below(name))).collect())
                }
                (Some(Takes::SchemasByName), Value::Object(fields)) => Some(
                    fields
                        .iter()
                        .map(|(name, field)| (name, self.schema(field, &below(name))))
                        .collect(),
                ),
                (Some(Takes::Schema), _) | (None, _) => None,
                (Some(Takes::Format), _) => Some(value.clone()).filter(|format| format == "uuid"),
                (Some(Takes::Pattern), Value::String(text)) => {
                    Pattern::get(text).is_ok().then(|| value.clone())
                }
                (Some(Takes::NamesByName), Value::Object(needs)) => {
                    needs.values().all(Value::is_array).then(|| value.clone())
                }
                (Some(_), _) => Some(value.clone()),
            };
            // Under these, a looser part would make the whole stricter.
            let is_loosened = self.lost_rules > before;
            match value.filter(|_| !(is_loosened && matches!(name.as_str(), "not" | "if"))) {
                Some(forms) if is_loosened && name == "oneOf" => {
                    drop(kept.insert("anyOf".into(), forms))
                }
                Some(value) => drop(kept.insert(name.clone(), value)),
                None => {
                    self.lost_rules +=
                        usize::from(!names::is_among(NOTES, name) && !name.starts_with("x-"));
                    self.lost.push(format!("`{name}: {:.60}` in `{at}`", given[name].to_string()));
                }
            }
        }
        kept.into()
    }

    fn linked(&mut self, link: &'a str, at: &str) -> Map<String, Value> {
        let target = link.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer));
        let Some(target) = target.filter(|_| !self.open.contains(&link) && self.nodes < MAX_NODES)
        else {
            self.lost.push(format!("the reference to `{link}` in `{at}`"));
            self.lost_rules += 1;
            return Map::new();
        };
        self.open.push(link);
        let written = self.schema(target, at);
        self.open.pop();
        written.as_object().cloned().unwrap_or_default()
    }
}
