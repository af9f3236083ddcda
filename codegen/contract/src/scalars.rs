//! The rules for a value's type, for numbers, lengths and choices.

use serde_json::{Number, Value};

use super::conform::{Checked, refuse};
use super::json;

pub(super) fn unquoted(wanted: &Value, value: Value) -> Value {
    let read = match (wanted.as_str(), value.as_str()) {
        (Some("boolean"), Some(text)) => text.trim().to_lowercase().parse().ok(),
        (Some("integer" | "number" | "array" | "object"), Some(text)) => text.parse().ok(),
        _ => None,
    };
    read.filter(|read: &Value| of_type(wanted, read.clone()).is_ok()).unwrap_or(value)
}

pub(super) fn of_type(wanted: &Value, value: Value) -> Checked<Value> {
    let names = match wanted {
        Value::Null => return Ok(value),
        Value::Array(names) => names.as_slice(),
        name => std::slice::from_ref(name),
    };
    let names = names.iter().filter_map(Value::as_str);
    for name in names.clone() {
        match (name, &value) {
            ("integer", Value::Number(number)) => {
                if let Some(integer) = json::integer(number) {
                    return Ok(integer.into());
                }
                if number.is_u64() && names.clone().count() == 1 {
                    return refuse(format!("must be an integer below 2^63, not {number}"));
                }
            }
            ("string", Value::String(_))
            | ("number", Value::Number(_))
            | ("boolean", Value::Bool(_))
            | ("array", Value::Array(_))
            | ("object", Value::Object(_))
            | ("null", Value::Null) => return Ok(value),
            _ => {}
        }
    }
    refuse(format!(
        "must be {}, not {}",
        names.map(type_phrase).collect::<Vec<_>>().join(" or "),
        json::brief(&value)
    ))
}

pub(super) fn type_phrase(name: &str) -> &str {
    match name {
        "string" => "a string",
        "integer" => "an integer",
        "number" => "a number",
        "boolean" => "a boolean",
        "array" => "a list",
        "object" => "an object",
        other => other,
    }
}

pub(super) fn number(schema: &Value, value: &Number) -> Checked {
    type Holds = fn(&Number, &Number) -> bool;
    const RULES: [(&str, &str, Holds); 5] = [
        ("minimum", "at least", |value, bound| json::compare(value, bound).is_ge()),
        ("maximum", "at most", |value, bound| json::compare(value, bound).is_le()),
        ("exclusiveMinimum", "greater than", |value, bound| json::compare(value, bound).is_gt()),
        ("exclusiveMaximum", "less than", |value, bound| json::compare(value, bound).is_lt()),
        ("multipleOf", "a multiple of", json::is_multiple),
    ];
    for (keyword, phrase, holds) in RULES {
        if let Some(bound) = schema[keyword].as_number().filter(|bound| !holds(value, bound)) {
            return refuse(format!("must be {phrase} {bound}, not {value}"));
        }
    }
    Ok(())
}

pub(super) fn count(schema: &Value, [least, most]: [&str; 2], found: usize, unit: &str) -> Checked {
    let (phrase, bound) = match (schema[least].as_u64(), schema[most].as_u64()) {
        (Some(least), _) if (found as u64) < least => ("at least", least),
        (_, Some(most)) if found as u64 > most => ("at most", most),
        _ => return Ok(()),
    };
    refuse(format!(
        "must have {phrase} {bound} {unit}{}, not {found}",
        if bound == 1 { "" } else { "s" }
    ))
}

pub(super) fn choice(schema: &Value, value: &Value) -> Checked {
    let lists = [
        schema["enum"].as_array().map(Vec::as_slice),
        schema.get("const").map(std::slice::from_ref),
    ];
    for allowed in lists.into_iter().flatten() {
        let key = json::canonical(value);
        if !allowed.iter().any(|choice| json::canonical(choice) == key) {
            let choices: Vec<_> = allowed.iter().map(Value::to_string).collect();
            return refuse(format!(
                "must be one of {}, not {}",
                choices.join(", "),
                json::brief(value)
            ));
        }
    }
    Ok(())
}

pub(super) fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
}
