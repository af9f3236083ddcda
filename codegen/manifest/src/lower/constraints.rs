//! JSON Schema keywords, on a field and under `schema`.

use dcc_contract::hint::{quoted, suggest};
use dcc_contract::pattern::Pattern;
use dcc_contract::{Types, json};
use serde_json::{Map, Value, json};

use super::values;
use crate::diagnostic::Diagnostics;
use crate::syntax::keywords::{CONSTRAINTS, Keyword, RARER, Takes};
use crate::syntax::{FromYaml, check_keys, expected};
use crate::yaml::Node;

const JSON_TYPES: [&str; 7] = ["string", "integer", "number", "boolean", "array", "object", "null"];

/// The constraints of a field whose values have the JSON type `kind`, where that is known.
pub(super) fn of_field(
    field: &Node,
    kind: Option<&str>,
    out: &mut Diagnostics,
) -> Map<String, Value> {
    let mut found = Map::new();
    for keyword in &CONSTRAINTS {
        let Some(entry) = field.entry(keyword.name) else { continue };
        match kind {
            Some(kind) if !keyword.applies_to.contains(&kind) => {
                let fix = match kind {
                    "array" | "object" => "to constrain each element, put it under `items`".into(),
                    _ => format!("it applies to {}", quoted(keyword.applies_to)),
                };
                out.error(
                    "invalid-constraint",
                    &entry.key,
                    format!("`{}` does not apply to this type", keyword.name),
                    fix,
                );
            }
            _ => found.extend(
                value(keyword, &entry.value, kind, out).map(|value| (keyword.name.into(), value)),
            ),
        }
    }
    check_ranges(field, &found, out);
    if let Some(choices) =
        field.get("enum").and_then(Node::items).filter(|_| found.contains_key("enum"))
    {
        check_choices(choices, kind, &found, out);
    }
    if let Some(only) = field.get("const") {
        check_choices(std::slice::from_ref(only), kind, &found, out);
    }
    found.extend(further(field, out));
    found
}

/// What stands under `schema`, as a keyword of the contract.
pub(super) fn further(owner: &Node, out: &mut Diagnostics) -> Option<(String, Value)> {
    let node = owner.get("schema").filter(|node| !node.is_null())?;
    Some(("allOf".into(), json!([subschema(node, out)?])))
}

fn subschema(node: &Node, out: &mut Diagnostics) -> Option<Value> {
    if let Some(flag) = node.boolean() {
        return Some(flag.into());
    }
    let keywords = || RARER.iter().chain(&CONSTRAINTS);
    check_keys(node, "a schema", &keywords().map(|keyword| keyword.name).collect::<Vec<_>>(), out)?;
    let kind = node.get("type").and_then(Node::text);
    let mut found = Map::new();
    for keyword in keywords() {
        let name = if keyword.name == "dependencies" { "dependentRequired" } else { keyword.name };
        let value = node.get(keyword.name).and_then(|given| value(keyword, given, kind, out));
        // The older spelling stays too, for a schema that is written out as it was given.
        found.extend(
            value
                .into_iter()
                .flat_map(|value| [name, keyword.name].map(|name| (name.into(), value.clone()))),
        );
    }
    check_ranges(node, &found, out);
    Some(found.into())
}

fn value(
    keyword: &Keyword,
    node: &Node,
    kind: Option<&str>,
    out: &mut Diagnostics,
) -> Option<Value> {
    let fix = format!("this is the value of `{}`", keyword.name);
    let wanted = |what, out: &mut Diagnostics| expected(what, node, &fix, out);
    let number = |test: fn(f64) -> bool| node.number().filter(|n| test(json::float(n)));
    let choice = |node: &Node| match (kind, node.text()) {
        (Some("string"), Some(text)) => text.into(),
        _ => node.to_json(),
    };
    match keyword.takes {
        Takes::Number => number(|_| true).map(Value::from).or_else(|| wanted("a number", out)),
        Takes::Positive => {
            number(|n| n > 0.0).map(Value::from).or_else(|| wanted("a number above zero", out))
        }
        Takes::Count => (number(|n| n >= 0.0).as_ref().and_then(json::integer).map(Value::from))
            .or_else(|| wanted("a whole number, zero or more", out)),
        Takes::Flag => bool::read(node, out).map(Value::from),
        Takes::Text => String::read(node, out).map(Value::from),
        Takes::Pattern => pattern(node, out),
        Takes::Format => word(node, &["uuid"], "format", out),
        Takes::Value => Some(choice(node)),
        Takes::Values => each(node, out, |item, _| Some(choice(item))),
        Takes::Types if node.items().is_some() => {
            each(node, out, |item, out| word(item, &JSON_TYPES, "JSON type", out))
        }
        Takes::Types => word(node, &JSON_TYPES, "JSON type", out),
        Takes::Names => names(node, out),
        Takes::NamesByName => by_name(node, out, names),
        Takes::Schema => subschema(node, out),
        Takes::Schemas => each(node, out, subschema),
        Takes::SchemasByName => by_name(node, out, subschema),
    }
}

fn pattern(node: &Node, out: &mut Diagnostics) -> Option<Value> {
    let text = String::read(node, out)?;
    let checked = Pattern::get(&text).map_err(|why| {
        out.error("invalid-pattern", &node.span, "this pattern cannot be used", why)
    });
    checked.ok().map(|_| text.into())
}

fn word(node: &Node, known: &[&str], what: &str, out: &mut Diagnostics) -> Option<Value> {
    let text = String::read(node, out)?;
    if known.contains(&text.as_str()) {
        return Some(text.into());
    }
    out.error(
        "unknown-value",
        &node.span,
        format!("`{text}` is not a {what} that is enforced"),
        suggest(&text, known.iter().copied()),
    );
    None
}

fn names(node: &Node, out: &mut Diagnostics) -> Option<Value> {
    match node.items() {
        Some([]) => Some(json!([])),
        _ => each(node, out, |item, out| String::read(item, out).map(Value::from)),
    }
}

fn each(
    node: &Node,
    out: &mut Diagnostics,
    read: impl Fn(&Node, &mut Diagnostics) -> Option<Value>,
) -> Option<Value> {
    let items = node.items().filter(|items| !items.is_empty());
    let items =
        items.or_else(|| expected("a list of one or more", node, "write it as `[a, b]`", out))?;
    Some(items.iter().filter_map(|item| read(item, out)).collect())
}

fn by_name(
    node: &Node,
    out: &mut Diagnostics,
    read: fn(&Node, &mut Diagnostics) -> Option<Value>,
) -> Option<Value> {
    let entries = node
        .entries()
        .or_else(|| expected("a map of names", node, "write each as `name: ...`", out))?;
    Some(
        entries.iter().filter_map(|(name, entry)| Some((name, read(&entry.value, out)?))).collect(),
    )
}

fn check_ranges(node: &Node, found: &Map<String, Value>, out: &mut Diagnostics) {
    const PAIRS: [(&str, &str); 7] = [
        ("minimum", "maximum"),
        ("minimum", "exclusiveMaximum"),
        ("exclusiveMinimum", "maximum"),
        ("exclusiveMinimum", "exclusiveMaximum"),
        ("minLength", "maxLength"),
        ("minItems", "maxItems"),
        ("minProperties", "maxProperties"),
    ];
    for (low, high) in PAIRS {
        let bound = |keyword| found.get(keyword).and_then(Value::as_number);
        let (Some(least), Some(most), Some(place)) = (bound(low), bound(high), node.get(high))
        else {
            continue;
        };
        let order = json::compare(least, most);
        if order.is_gt()
            || (order.is_eq() && (low.starts_with("exclusive") || high.starts_with("exclusive")))
        {
            let message = format!("no value satisfies both `{low}: {least}` and `{high}: {most}`");
            out.error("invalid-constraint", &place.span, message, "widen the range");
        }
    }
}

/// Each choice has to be of the field's type, within its bounds, and given once.
fn check_choices(
    choices: &[Node],
    kind: Option<&str>,
    constraints: &Map<String, Value>,
    out: &mut Diagnostics,
) {
    let mut schema = constraints.clone();
    schema.retain(|keyword, _| keyword != "enum" && keyword != "const");
    schema.extend(kind.map(|kind| ("type".into(), kind.into())));
    let schema = schema.into();
    let mut seen = std::collections::HashSet::new();
    for choice in choices {
        if choice.is_null() {
            let fix = "quote it to mean the text, or set `nullable: true`";
            out.error("invalid-value", &choice.span, "null cannot be a choice", fix);
        } else if !seen.insert(json::canonical(&values::checked(
            choice,
            &schema,
            &Types::new(),
            "this choice",
            out,
        ))) {
            out.error("invalid-value", &choice.span, "this choice is given twice", "remove one");
        }
    }
}
