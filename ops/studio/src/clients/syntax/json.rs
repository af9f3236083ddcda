use anyhow::{Context, Result, anyhow, ensure};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Map, Value};

use super::lines::transplant;
use super::{Servers, position};

/// The library's default also takes what no client does.
const OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Stands for the backslash of an escape that the library refuses. Unicode keeps it for such uses.
const MASK: &str = "\u{fdd0}";

fn tree(text: &str) -> Result<CstRootNode> {
    let text = mask_lone_surrogates(text);
    CstRootNode::parse(&text, &OPTIONS).map_err(|error| {
        // A second sentence quotes the file.
        let why = error.kind().to_string();
        let why = why.split(". ").next().unwrap_or_default();
        anyhow!("{}: not valid JSON: {why}", position(&text, error.range().start))
    })
}

/// JavaScript writes one when it cuts a string inside an emoji, as in Claude Code's history.
fn mask_lone_surrogates(mut text: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut masked = String::new();
    while let Some(at) = text.find('\\') {
        let (before, escape) = text.split_at(at);
        let (start, length) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => ("\\", 12),
            (Some(0xd800..0xe000), _) => (MASK, 6),
            _ => ("\\", if escape.starts_with("\\\\") { 2 } else { 1 }),
        };
        masked.extend([before, start, &escape[1..length]]);
        text = &escape[length..];
    }
    masked + text
}

pub fn parse(text: &str) -> Result<Value> {
    Ok(tree(text)?.to_serde_value().unwrap_or_default())
}

pub fn edit(text: &str, keys: &[String], old: &Servers, new: &Servers) -> Result<String> {
    let before = text.replace("\r\n", "\n");
    let root = tree(&before)?;
    let mut section = root.object_value_or_set();
    for key in keys {
        property(&section, key)?;
        section = section.object_value_or_set(key);
    }
    patch(&section, old, new)?;
    let after = root.to_string().replace(&format!("{MASK}u"), "\\u");
    Ok(transplant(text, &before, &after, &[]))
}

fn patch(object: &CstObject, old: &Map<String, Value>, new: &Map<String, Value>) -> Result<()> {
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        match (property(object, key)?, old.get(key), value) {
            (Some(found), Some(Value::Object(old)), Value::Object(new)) => {
                patch(&found.object_value_or_set(), old, new)?;
            }
            (Some(found), ..) => found.set_value(input(value)),
            (None, ..) => drop(object.append(key, input(value))),
        }
    }
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        property(object, key)?.with_context(|| format!("cannot find `{key}`"))?.remove();
    }
    Ok(())
}

/// Of two with one name, clients read the last and the library edits the first.
fn property(object: &CstObject, key: &str) -> Result<Option<CstObjectProp>> {
    let all = object.properties().into_iter();
    let mut named = all.filter(|property| property.decoded_name().as_deref() == Some(key));
    let first = named.next();
    ensure!(named.next().is_none(), "`{key}` is there twice; merge the two");
    Ok(first)
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(map) => CstInputValue::Object(
            map.iter().map(|(key, value)| (key.clone(), input(value))).collect(),
        ),
    }
}
