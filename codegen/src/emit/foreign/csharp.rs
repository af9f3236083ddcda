//! C# 7, for Unity.

use dcc_manifest::model::config::{Config, STANDARD_PROJECT};
use dcc_manifest::model::{Field, Form, Manifest, Operation, Presence, Shape, Skill, Type};
use dcc_manifest::names;
use dcc_templates::host::Language;
use serde_json::{Value, json};

use super::{Declaration, Dialect, distinct, unless_among};

pub(super) const DIALECT: Dialect = Dialect {
    language: Language::CSharp,
    mark: "partial class Bodies",
    unfilled: "throw new System.NotImplementedException",
    declare,
    escape: |line| line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
    values,
};

/// What generated code names, and what every class inherits.
const TAKEN: &str = "Assets Bodies Context DccSkills Equals Finalize GetHashCode GetType MemberwiseClone Others ReferenceEquals System ToString";

fn declare(skill: &Skill, operation: &Operation) -> Declaration {
    let function = unless_among(TAKEN, &names::pascal(&operation.name));
    let params = unless_among(TAKEN, &operation.params);
    let result = spelling(&operation.result, false, skill.manifest);
    Declaration {
        text: format!("static {result} {function}({params} args, Context context)"),
        pattern: format!(r"\b{function}\s*\(\s*{params}\s+\w+\s*,[^()]*\)\s*\{{?"),
        values: json!({"params": params, "result": result}),
        function,
    }
}

fn spelling(ty: &Type, may_be_null: bool, manifest: &Manifest) -> String {
    let value = |name: &str| format!("{name}{}", if may_be_null { "?" } else { "" });
    let each = |shape: &Shape| spelling(&shape.ty, shape.nullable, manifest);
    match ty {
        Type::String | Type::Path => "string".into(),
        Type::Integer => value("long"),
        Type::Number => value("double"),
        Type::Boolean => value("bool"),
        Type::Vector(..) | Type::Color => "double[]".into(),
        Type::Json => "object".into(),
        Type::SceneStats => "SceneStats".into(),
        Type::List(item) => format!("List<{}>", each(item)),
        Type::Map(item) => format!("Dictionary<string, {}>", each(item)),
        Type::Named(name) => match &manifest.definitions[name].form {
            Form::Record { .. } => unless_among(TAKEN, name),
            Form::Enum(_) => "string".into(),
            Form::Union(_) => "object".into(),
            Form::Alias(ty) => spelling(ty, may_be_null, manifest),
        },
    }
}

fn values(skill: &Skill, config: &Config) -> Value {
    let manifest = skill.manifest;
    let classes = manifest.used_by(skill.operations.iter().copied()).into_iter().filter_map(|(name, definition)| {
        let Form::Record { fields, open } = &definition.form else { return None };
        let class = unless_among(TAKEN, name);
        let is_params = skill.operations.iter().any(|operation| operation.params == name);
        let spelled = distinct(
            fields.iter().map(|field| names::pascal(&field.name)),
            |name| name == class || names::is_among(TAKEN, name),
        );
        // A default is filled in before a body sees its parameters, and after it gives its result.
        let may_be_null = |field: &Field| {
            field.shape.nullable || match field.presence {
                Presence::Required => false,
                Presence::Optional => true,
                Presence::Default(_) => !is_params,
            }
        };
        let fields = fields.iter().zip(spelled).map(|(field, spelled)| {
            json!({
                "wire": field.name,
                "name": spelled,
                "type": spelling(&field.shape.ty, may_be_null(field), manifest),
                "note": DIALECT.note(field, manifest),
            })
        });
        Some(json!({
            "name": class,
            "description": DIALECT.comment(definition.description.as_deref().unwrap_or_default()),
            "fields": fields.collect::<Value>(),
            "open": open,
        }))
    });
    // One assembly holds the standard skills and a project's, which may have the same names.
    let scope = if config.name == STANDARD_PROJECT { "DccSkills.Standard" } else { "DccSkills" };
    json!({"namespace": format!("{scope}.{}", skill.rust_trait()), "classes": classes.collect::<Value>()})
}
