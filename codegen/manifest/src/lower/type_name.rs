//! Type expressions such as `list<map<Prop>>`.

use dcc_contract::hint::nearest;
use serde_json::Map;

use crate::model::Type;
use crate::names::BUILT_IN_TYPES;

const MAX_NESTING: usize = 16;

/// Any word that is not built in is taken for a declared name. The error is the fix.
pub(super) fn parse(text: &str) -> Result<Type, String> {
    if text.matches('<').count() > MAX_NESTING {
        return Err(format!("lists and maps nest over the limit of {MAX_NESTING}"));
    }
    let text = text.trim();
    if let Some((head, rest)) = text.split_once('<') {
        let each = Box::new(parse(rest.strip_suffix('>').ok_or("close it with `>`")?)?.into());
        return match head.trim() {
            "list" => Ok(Type::List(each)),
            "map" => Ok(Type::Map(each)),
            _ => Err("only `list<T>` and `map<T>` take a type".into()),
        };
    }
    Ok(match text {
        "string" => Type::String,
        "integer" => Type::Integer,
        "number" => Type::Number,
        "boolean" => Type::Boolean,
        "path" => Type::Path,
        "vec2" => Type::Vector(2, Map::new()),
        "vec3" => Type::Vector(3, Map::new()),
        "vec4" => Type::Vector(4, Map::new()),
        "color" => Type::Color,
        "json" => Type::Json,
        // The element's type may come from `items`.
        "list" => Type::List(Box::new(Type::Json.into())),
        "map" => Type::Map(Box::new(Type::Json.into())),
        "SceneStats" => Type::SceneStats,
        "" => return Err("name a type, such as `string`".into()),
        name => Type::Named(name.into()),
    })
}

/// The fix for a name that is no type.
pub(super) fn hint<'a>(name: &str, declared: impl Iterator<Item = &'a str>) -> String {
    let ours = match name.to_lowercase().as_str() {
        "str" | "text" => Some("string"),
        "int" => Some("integer"),
        "float" | "double" => Some("number"),
        "bool" => Some("boolean"),
        "any" => Some("json"),
        "dict" | "object" => Some("map<json>"),
        "file" => Some("path"),
        other if other.contains('[') || other == "array" => Some("list<T>"),
        other if other.ends_with('?') => return "write `optional: true` beside the type".into(),
        other if other.contains('|') => {
            return "write `one_of: [a, b]` in place of the type".into();
        }
        _ => None,
    };
    match ours.or_else(|| nearest(name, BUILT_IN_TYPES.into_iter().chain(declared))) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("declare it under `types`, or use one of {}", BUILT_IN_TYPES.join(", ")),
    }
}

/// The JSON type of a built-in type's values.
pub(super) fn json_kind(ty: &Type) -> Option<&'static str> {
    Some(match ty {
        Type::String | Type::Path => "string",
        Type::Integer => "integer",
        Type::Number => "number",
        Type::Boolean => "boolean",
        Type::Vector(..) | Type::Color | Type::List(_) => "array",
        Type::Map(_) | Type::SceneStats => "object",
        Type::Json | Type::Named(_) => return None,
    })
}
