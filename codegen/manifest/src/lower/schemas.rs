//! The contract schema of each type in the model.

use dcc_contract::Types;
use serde_json::{Map, Value, json};

use crate::model::{Definition, Definitions, Field, Form, Presence, Shape, Type};

/// The declared types. Every other definition is written out where it is used.
pub(super) fn table(definitions: &Definitions) -> Types {
    let declared = definitions.iter().filter(|(_, definition)| definition.declared);
    declared
        .map(|(name, definition)| (name.clone(), of_definition(definition, definitions)))
        .collect()
}

pub fn of_field(field: &Field, definitions: &Definitions) -> Value {
    let mut schema = of_shape(&field.shape, definitions);
    if let Presence::Default(default) = &field.presence {
        schema["default"] = default.clone();
    }
    schema
}

pub(crate) fn of_type(ty: &Type, definitions: &Definitions) -> Value {
    match ty {
        Type::String => json!({"type": "string"}),
        Type::Integer => json!({"type": "integer"}),
        Type::Number => json!({"type": "number"}),
        Type::Boolean => json!({"type": "boolean"}),
        Type::Path => json!({"type": "string", "format": "path"}),
        Type::Json => json!({}),
        Type::Vector(length, each) => {
            let items = refine(json!({"type": "number"}), None, each);
            json!({"type": "array", "items": items, "minItems": length, "maxItems": length})
        }
        Type::Color => json!({
            "type": "array",
            "description": "Red, green, blue, and optionally alpha.",
            "items": {"type": "number", "minimum": 0, "maximum": 1},
            "minItems": 3,
            "maxItems": 4,
        }),
        Type::SceneStats => scene_stats(),
        Type::List(each) => json!({"type": "array", "items": of_shape(each, definitions)}),
        Type::Map(each) => {
            json!({"type": "object", "additionalProperties": of_shape(each, definitions)})
        }
        Type::Named(name) => match definitions.get(name) {
            Some(definition) if !definition.declared => of_definition(definition, definitions),
            _ => json!({"$ref": name}),
        },
    }
}

pub fn of_shape(shape: &Shape, definitions: &Definitions) -> Value {
    let mut schema =
        refine(of_type(&shape.ty, definitions), shape.description.as_deref(), &shape.constraints);
    let admits_null = |definition: &Definition| matches!(&definition.form, Form::Union(forms) if forms.iter().any(|form| form.nullable));
    if shape.nullable
        || matches!(&shape.ty, Type::Named(name) if definitions.get(name).is_some_and(admits_null))
    {
        schema["nullable"] = true.into();
    }
    schema
}

pub(super) fn of_definition(definition: &Definition, definitions: &Definitions) -> Value {
    let schema = match &definition.form {
        Form::Alias(ty) => of_type(ty, definitions),
        Form::Enum(words) => json!({"type": "string", "enum": words}),
        Form::Union(forms) => {
            json!({"anyOf": forms.iter().map(|form| of_shape(form, definitions)).collect::<Value>()})
        }
        Form::Record { fields, open } => {
            let properties: Value =
                fields.iter().map(|field| (&field.name, of_field(field, definitions))).collect();
            let required: Vec<_> = fields
                .iter()
                .filter(|f| f.presence == Presence::Required)
                .map(|f| &f.name)
                .collect();
            let mut schema = json!({"type": "object", "properties": properties});
            if !required.is_empty() {
                schema["required"] = json!(required);
            }
            if !open {
                schema["additionalProperties"] = false.into();
            }
            schema
        }
    };
    refine(schema, definition.description.as_deref(), &definition.constraints)
}

fn refine(mut schema: Value, description: Option<&str>, constraints: &Map<String, Value>) -> Value {
    if let Some(description) = description {
        schema["description"] = description.into();
    }
    for (keyword, value) in constraints {
        schema[keyword] = value.clone();
    }
    schema
}

pub fn scene_stats() -> Value {
    json!({
        "type": "object",
        "properties": {
            "object_count": {"type": "integer", "minimum": 0, "description": "Top-level objects."},
            "vertex_count": {"type": "integer", "minimum": 0, "description": "Distinct positions, summed over each placed mesh."},
            "has_mesh": {"type": "boolean", "description": "Whether there is at least one face."},
            "extra": {"type": "object", "default": {}, "description": "How it was counted, and further figures. Never compared."},
        },
        "required": ["object_count", "vertex_count", "has_mesh"],
        "additionalProperties": false,
    })
}
