//! A schema as the kinds of value that it admits, so that two spellings of one rule compare alike.

use dcc_codegen::emit::exact::accepts;
use serde_json::{Map, Value, json};

const KINDS: [&str; 6] = ["string", "number", "boolean", "array", "object", "null"];

/// Each form has one `type`, and all the keywords that then hold.
pub(super) fn of(schema: &Value) -> Vec<Value> {
    let mut own = match schema {
        Value::Bool(false) => return Vec::new(),
        other => other.as_object().cloned().unwrap_or_default(),
    };
    if let Some(only) = own.shift_remove("const") {
        own.insert("enum".into(), json!([only]));
    }
    let is_union = |keyword: &&str| {
        let is_kind =
            |form: &Value| ["type", "enum", "const"].iter().any(|it| form.get(it).is_some());
        schema[keyword].as_array().is_some_and(|forms| forms.iter().all(is_kind))
    };
    if let Some(Value::Array(forms)) =
        ["oneOf", "anyOf"].into_iter().find(is_union).and_then(|it| own.shift_remove(it))
    {
        own.shift_remove("default");
        return forms.iter().flat_map(|form| of(&joined(&own, form))).collect();
    }
    let kinds = match &schema["type"] {
        Value::Null => KINDS.map(Value::from).into(),
        Value::Array(kinds) => kinds.clone(),
        kind => vec![kind.clone()],
    };
    let each = kinds.into_iter().filter_map(|kind| {
        let mut form = Value::Object(own.clone());
        form["type"] = kind.clone();
        if let Some(choices) = form.get_mut("enum").and_then(Value::as_array_mut) {
            choices.retain(|choice| accepts(&json!({"type": kind}), choice));
        }
        (form["enum"] != json!([])).then_some(form)
    });
    each.collect()
}

fn joined(outer: &Map<String, Value>, form: &Value) -> Value {
    let mut whole = Value::Object(outer.clone());
    for (keyword, value) in form.as_object().into_iter().flatten() {
        match (&mut whole[keyword], value.clone()) {
            (Value::Object(ours), Value::Object(theirs)) if keyword == "properties" => {
                ours.extend(theirs)
            }
            (Value::Array(ours), Value::Array(theirs)) if keyword == "required" => {
                ours.extend(theirs)
            }
            (ours, theirs) => *ours = theirs,
        }
    }
    whole
}

/// Whether every value of the first form's type is one of the second's.
pub(super) fn is_within(inner: &Value, outer: &Value) -> bool {
    inner["type"] == outer["type"] || (inner["type"] == "integer" && outer["type"] == "number")
}

pub(super) fn fields(form: &Value) -> impl Iterator<Item = (&String, &Value)> {
    form["properties"].as_object().into_iter().flatten()
}

pub(super) fn required(form: &Value) -> impl Iterator<Item = &str> {
    form["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

pub(super) fn below(at: &str, name: &str) -> String {
    if at.is_empty() { name.into() } else { format!("{at}.{name}") }
}
