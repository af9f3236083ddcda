//! The closed list of JSON Schema keywords. Every one is enforced, in Rust and in Python.

/// What a keyword's value has to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Number,
    Positive,
    Count,
    Flag,
    Text,
    Pattern,
    Format,
    Value,
    Values,
    Types,
    Names,
    NamesByName,
    Schema,
    Schemas,
    SchemasByName,
}

pub struct Keyword {
    pub name: &'static str,
    pub takes: Takes,
    /// The JSON types that it constrains. Empty for all.
    pub applies_to: &'static [&'static str],
}

const fn keyword(name: &'static str, takes: Takes, applies_to: &'static [&'static str]) -> Keyword {
    Keyword { name, takes, applies_to }
}

const NUMBERS: &[&str] = &["integer", "number"];
const SCALARS: &[&str] = &["string", "integer", "number", "boolean"];

/// These stand directly on a field.
pub const CONSTRAINTS: [Keyword; 16] = [
    keyword("minimum", Takes::Number, NUMBERS),
    keyword("maximum", Takes::Number, NUMBERS),
    keyword("exclusiveMinimum", Takes::Number, NUMBERS),
    keyword("exclusiveMaximum", Takes::Number, NUMBERS),
    keyword("multipleOf", Takes::Positive, NUMBERS),
    keyword("minLength", Takes::Count, &["string"]),
    keyword("maxLength", Takes::Count, &["string"]),
    keyword("pattern", Takes::Pattern, &["string"]),
    keyword("format", Takes::Format, &["string"]),
    keyword("minItems", Takes::Count, &["array"]),
    keyword("maxItems", Takes::Count, &["array"]),
    keyword("uniqueItems", Takes::Flag, &["array"]),
    keyword("minProperties", Takes::Count, &["object"]),
    keyword("maxProperties", Takes::Count, &["object"]),
    keyword("enum", Takes::Values, SCALARS),
    keyword("const", Takes::Value, SCALARS),
];

/// These stand only under `schema`.
pub const RARER: [Keyword; 18] = [
    keyword("type", Takes::Types, &[]),
    keyword("properties", Takes::SchemasByName, &[]),
    keyword("required", Takes::Names, &[]),
    keyword("additionalProperties", Takes::Schema, &[]),
    keyword("propertyNames", Takes::Schema, &[]),
    keyword("dependentRequired", Takes::NamesByName, &[]),
    keyword("dependencies", Takes::NamesByName, &[]),
    keyword("items", Takes::Schema, &[]),
    keyword("allOf", Takes::Schemas, &[]),
    keyword("anyOf", Takes::Schemas, &[]),
    keyword("oneOf", Takes::Schemas, &[]),
    keyword("not", Takes::Schema, &[]),
    keyword("if", Takes::Schema, &[]),
    keyword("then", Takes::Schema, &[]),
    keyword("else", Takes::Schema, &[]),
    keyword("title", Takes::Text, &[]),
    keyword("description", Takes::Text, &[]),
    keyword("default", Takes::Value, &[]),
];

pub fn constraint_names() -> impl Iterator<Item = &'static str> + Clone {
    CONSTRAINTS.iter().map(|keyword| keyword.name)
}
