//! How a new result lacks what a caller could read in the old one.

use serde_json::Value;

use super::Break;
use super::forms::{self, below, fields, is_within, required};

pub(super) fn compare(old: &Value, new: &Value, at: &str) -> Vec<Break> {
    // What promised nothing cannot be broken.
    if !["type", "properties", "oneOf", "anyOf", "enum", "const"]
        .iter()
        .any(|it| old.get(it).is_some())
    {
        return Vec::new();
    }
    let old_forms = forms::of(old);
    let each = forms::of(new).into_iter().flat_map(|form| {
        let sources = old_forms.iter().filter(|source| is_within(&form, source));
        let nearest = sources.map(|source| of_one_type(source, &form, at)).min_by_key(Vec::len);
        nearest.unwrap_or_else(|| {
            vec![Break(
                "changed-result",
                format!("{} may now be of the type {}", shown(at), form["type"]),
            )]
        })
    });
    each.collect()
}

fn shown(at: &str) -> String {
    match at.strip_prefix("context.").unwrap_or(at) {
        "" | "context" => "the result".into(),
        field => format!("the result's `{field}`"),
    }
}

fn of_one_type(old: &Value, new: &Value, at: &str) -> Vec<Break> {
    let is_always_there = |form: &Value, name: &str| {
        required(form).any(|it| it == name) || form["properties"][name].get("default").is_some()
    };
    let mut found = match old["type"].as_str() {
        Some("array") => compare(&old["items"], &new["items"], &format!("{at}[]")),
        Some("object") => {
            compare(&old["additionalProperties"], &new["additionalProperties"], &below(at, "*"))
        }
        _ => Vec::new(),
    };
    for (name, was) in fields(old).filter(|_| old["type"] == "object") {
        let here = below(at, name);
        match new["properties"].get(name) {
            None => found.push(Break("removed-result-field", format!("{} is gone", shown(&here)))),
            Some(_) if is_always_there(old, name) && !is_always_there(new, name) => {
                found
                    .push(Break("changed-result", format!("{} may now be left out", shown(&here))));
            }
            Some(now) => found.extend(compare(was, now, &here)),
        }
    }
    found
}
