//! Defaults, choices and examples: YAML read as the type that it is declared to have.

use dcc_contract::{Conform, Paths, Types, lookup};
use serde_json::Value;

use crate::diagnostic::Diagnostics;
use crate::yaml::{Kind, Node};

/// Where a string is wanted, `no` and `1.10` are the text that was typed.
pub(super) fn typed(node: &Node, schema: &Value, types: &Types) -> Value {
    let get = |keyword| lookup(schema, keyword, types);
    if let Some(forms) = get("anyOf").as_array() {
        let natural = node.to_json();
        let fits = |value: &Value| Conform::new(types, Paths::Keep).check(schema, value).is_ok();
        if fits(&natural) {
            return natural;
        }
        return forms.iter().map(|form| typed(node, form, types)).find(fits).unwrap_or(natural);
    }
    match &node.kind {
        Kind::Scalar { text, .. } if get("type") == "string" && !node.is_null() => {
            Value::from(&**text)
        }
        Kind::Scalar { .. } => node.to_json(),
        Kind::List(items) => items.iter().map(|item| typed(item, get("items"), types)).collect(),
        Kind::Map(entries) => entries
            .iter()
            .map(|(name, entry)| {
                let field = get("properties").get(name).unwrap_or(get("additionalProperties"));
                (name, typed(&entry.value, field, types))
            })
            .collect(),
    }
}

/// Reads a value and reports it if it breaks the schema. `what` names it, as in "the default".
pub(super) fn checked(
    node: &Node,
    schema: &Value,
    types: &Types,
    what: &str,
    out: &mut Diagnostics,
) -> Value {
    let value = typed(node, schema, types);
    if let Err(mismatch) = Conform::new(types, Paths::Keep).check(schema, &value) {
        let fix = match lookup(schema, "type", types).as_str() {
            Some("boolean") => "write `true` or `false`, without quotes",
            _ => "change it, or the declaration that it breaks",
        };
        out.error("invalid-value", &node.span, mismatch.explain(what), fix);
    }
    value
}

/// Checks an example's `expect`, in which any object may leave fields out.
pub(super) fn check_subset(node: &Node, schema: &Value, types: &Types, out: &mut Diagnostics) {
    let get = |keyword| lookup(schema, keyword, types);
    match &node.kind {
        _ if get("anyOf").is_array() || node.is_null() => {}
        Kind::List(items) if get("type") == "array" => {
            items.iter().for_each(|item| check_subset(item, get("items"), types, out));
        }
        Kind::Map(entries) if get("type") == "object" => {
            for (name, entry) in entries.iter() {
                match get("properties").get(name).unwrap_or(get("additionalProperties")) {
                    Value::Bool(false) => {
                        let known = get("properties")
                            .as_object()
                            .into_iter()
                            .flatten()
                            .map(|(name, _)| name.as_str());
                        let fix = dcc_contract::hint::suggest(name, known.collect::<Vec<_>>());
                        out.error(
                            "invalid-value",
                            &entry.key,
                            format!("the result has no field `{name}`"),
                            fix,
                        );
                    }
                    field => check_subset(&entry.value, field, types, out),
                }
            }
        }
        _ => drop(checked(node, schema, types, "the expected value", out)),
    }
}
