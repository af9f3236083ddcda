//! JSON Schema's keywords, and the values that each takes.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::Value;

pub(super) const TYPES: &str = "string integer number boolean array object null";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Takes {
    Schema,
    SchemaList,
    SchemaMap,
    Types,
    Names,
    List,
    Count,
    Number,
    Flag,
    Text,
    Anything,
}

const KEYWORDS: [(Takes, &str); 11] = [
    (Takes::Types, "type"),
    (
        Takes::Text,
        "description title pattern format $ref $schema $id $anchor $comment contentEncoding contentMediaType",
    ),
    (Takes::SchemaMap, "properties patternProperties dependentSchemas $defs definitions"),
    (
        Takes::Anything,
        "default const dependencies dependentRequired nullable example $dynamicRef $dynamicAnchor",
    ),
    (
        Takes::Schema,
        "items additionalProperties additionalItems unevaluatedItems unevaluatedProperties contains propertyNames not if then else contentSchema",
    ),
    (Takes::Number, "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf"),
    (
        Takes::Count,
        "minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains",
    ),
    (Takes::Names, "required"),
    (Takes::List, "enum examples"),
    (Takes::SchemaList, "allOf anyOf oneOf prefixItems"),
    (Takes::Flag, "uniqueItems deprecated readOnly writeOnly"),
];

pub(super) fn takes(keyword: &str) -> Option<Takes> {
    static BY_WORD: LazyLock<BTreeMap<&str, Takes>> = LazyLock::new(|| {
        KEYWORDS.iter().flat_map(|(takes, words)| words.split(' ').map(|it| (it, *takes))).collect()
    });
    BY_WORD.get(keyword).copied()
}

pub(super) fn all() -> impl Iterator<Item = &'static str> {
    KEYWORDS.iter().flat_map(|(_, words)| words.split(' '))
}

/// A name that is no type is reported elsewhere, and fits everything.
pub(super) fn is_of_type(value: &Value, name: &str) -> bool {
    match name {
        "string" => value.is_string(),
        "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        "number" => value.is_number(),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        "null" => value.is_null(),
        _ => true,
    }
}

/// Dialects differ in their escapes and classes, so only what is left without those is judged.
pub(super) fn is_pattern(text: &str) -> bool {
    let (mut outline, mut chars, mut in_class) = (String::new(), text.chars(), false);
    while let Some(c) = chars.next() {
        match c {
            '\\' if chars.next().is_none() => return false,
            ']' if in_class => in_class = false,
            _ if in_class => {}
            '\\' | '[' | '{' | '}' => {
                in_class = c == '[';
                outline.push('x');
            }
            _ => outline.push(c),
        }
    }
    !in_class && fancy_regex::Expr::parse_tree(&outline).is_ok()
}
