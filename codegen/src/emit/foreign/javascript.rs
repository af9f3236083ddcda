//! CommonJS with JSDoc types, for Photoshop.

use dcc_manifest::model::config::Config;
use dcc_manifest::model::{Field, Form, Operation, Presence, Shape, Skill, Type};
use dcc_templates::host::Language;
use serde_json::{Value, json};

use super::{Declaration, Dialect, unless_among};

pub(super) const DIALECT: Dialect = Dialect {
    language: Language::JavaScript,
    mark: "const skill = require(",
    unfilled: "throw skill.notImplemented(",
    declare,
    escape: |line| line.replace("*/", "*\\/").replace('@', "\\@"),
    values,
};

/// What generated code names, and what JSDoc reads as a built-in type.
const TAKEN: &str =
    "Array Boolean Context Function Null Number Object Promise Record Undefined Void";

fn declare(_: &Skill, operation: &Operation) -> Declaration {
    let function = heck::ToLowerCamelCase::to_lower_camel_case(operation.name.as_str());
    Declaration {
        text: format!("exports.{function} = async (params, context) =>"),
        pattern: format!(r"\bexports\.{function}\s*=[^{{;]*\{{?"),
        values: json!({"params": format!("skill.{}", operation.params), "result": spelling(&operation.result, "skill.")}),
        function,
    }
}

/// `module` goes before each name that the generated module defines.
fn spelling(ty: &Type, module: &str) -> String {
    match ty {
        Type::String | Type::Path => "string".into(),
        Type::Integer | Type::Number => "number".into(),
        Type::Boolean => "boolean".into(),
        Type::Vector(..) | Type::Color => "number[]".into(),
        Type::Json => "any".into(),
        Type::SceneStats => format!("{module}SceneStats"),
        Type::List(each) => format!("Array<{}>", of_shape(each, module)),
        Type::Map(each) => format!("{{[key: string]: {}}}", of_shape(each, module)),
        Type::Named(name) => format!("{module}{}", unless_among(TAKEN, name)),
    }
}

fn of_shape(shape: &Shape, module: &str) -> String {
    spelling(&shape.ty, module) + if shape.nullable { " | null" } else { "" }
}

fn values(skill: &Skill, _: &Config) -> Value {
    let manifest = skill.manifest;
    let typedefs =
        manifest.used_by(skill.operations.iter().copied()).into_iter().map(|(name, definition)| {
            let is_params = skill.operations.iter().any(|operation| operation.params == name);
            let is_optional = |field: &Field| match field.presence {
                Presence::Required => false,
                Presence::Optional => true,
                Presence::Default(_) => !is_params,
            };
            let (meaning, fields): (String, &[Field]) = match &definition.form {
                Form::Record { fields, open: false } => ("object".into(), fields),
                Form::Record { fields, open: true } => {
                    let each = fields.iter().map(|field| {
                        let mark = if is_optional(field) { "?" } else { "" };
                        format!("{}{mark}: {}, ", field.name, of_shape(&field.shape, ""))
                    });
                    (format!("{{{}[key: string]: any}}", String::from_iter(each)), &[])
                }
                Form::Alias(ty) => (spelling(ty, ""), &[]),
                Form::Enum(words) => {
                    let each =
                        words.iter().map(|word| json!(word).to_string().replace("*/", "*\\/"));
                    (Vec::from_iter(each).join(" | "), &[])
                }
                Form::Union(forms) => {
                    (Vec::from_iter(forms.iter().map(|form| of_shape(form, ""))).join(" | "), &[])
                }
            };
            let mut lines = DIALECT.comment(definition.description.as_deref().unwrap_or_default());
            lines.push(format!("@typedef {{{meaning}}} {}", unless_among(TAKEN, name)));
            for field in fields {
                let name = if is_optional(field) {
                    format!("[{}]", field.name)
                } else {
                    field.name.clone()
                };
                lines.push(format!("@property {{{}}} {name}", of_shape(&field.shape, "")));
                lines.extend(
                    DIALECT
                        .note(field, manifest)
                        .iter()
                        .map(|line| format!("  {line}").trim_end().into()),
                );
            }
            json!(lines)
        });
    json!({"typedefs": typedefs.collect::<Value>()})
}
