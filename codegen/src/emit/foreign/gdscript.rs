//! GDScript, for Godot 4.

use dcc_contract::{reachable, without_prose};
use dcc_manifest::model::config::Config;
use dcc_manifest::model::{Form, Manifest, Operation, Presence, Skill, Type};
use dcc_manifest::names;
use dcc_templates::host::Language;
use serde_json::{Value, json};

use super::{Declaration, Dialect, distinct, unless_among};
use crate::emit::python::code;

pub(super) const DIALECT: Dialect = Dialect {
    language: Language::GdScript,
    mark: "extends \"./_",
    unfilled: "return not_implemented()",
    declare,
    escape: str::to_owned,
    values,
};

/// Keywords, global functions, and what a body inherits.
const TAKEN: &str = include_str!("gdscript_names.txt");
/// As gdformat has them.
const WIDTH: usize = 100;
const TAB: usize = 4;

fn declare(skill: &Skill, operation: &Operation) -> Declaration {
    let record = &skill.manifest.definitions[&operation.params];
    let (spelled, types): (Vec<_>, Vec<_>) =
        signature(skill.manifest, operation).into_iter().unzip();
    let function = unless_among(TAKEN, &operation.name);
    let typed: Vec<_> =
        spelled.iter().zip(types).map(|(name, ty)| format!("{name}: {ty}")).collect();
    let line = typed.join(", ");
    let header = |inside: &str| format!("func {function}({inside}) -> Dictionary:");
    let text = match (header(&line).len() <= WIDTH, TAB + line.len() <= WIDTH) {
        (true, _) => header(&line),
        (false, true) => header(&format!("\n\t{line}\n")),
        (false, false) => header(&format!("\n\t{}\n", typed.join(",\n\t"))),
    };
    // An argument that a body does not use is given a leading underscore.
    let each: Vec<_> = spelled.iter().map(|name| format!(r"_?{name}\b[^,()]*")).collect();
    let notes = record
        .fields()
        .iter()
        .zip(&spelled)
        .map(|(field, name)| (name, DIALECT.note(field, skill.manifest)));
    let notes = notes
        .filter(|(_, note)| !note.is_empty())
        .map(|(name, note)| json!({"name": name, "note": note}));
    Declaration {
        pattern: format!(r"\bfunc\s+{function}\s*\(\s*{},?\s*\)[^:]*:", each.join(r",\s*")),
        values: json!({"notes": notes.collect::<Value>()}),
        function,
        text,
    }
}

/// Each argument of the body as GDScript spells it, and its type.
fn signature(manifest: &Manifest, operation: &Operation) -> Vec<(String, &'static str)> {
    let form = &manifest.definitions[&operation.params].form;
    let mut arguments = arguments(manifest, operation);
    arguments.extend(
        matches!(form, Form::Record { open: true, .. }).then_some(("others", "Dictionary")),
    );
    let spelled = distinct(
        arguments.iter().map(|(name, _)| heck::ToSnakeCase::to_snake_case(*name)),
        |name| names::is_among(TAKEN, name),
    );
    spelled.into_iter().zip(arguments).map(|(name, (_, ty))| (name, ty)).collect()
}

/// Each parameter's name on the wire, and its type.
fn arguments<'a>(manifest: &'a Manifest, operation: &Operation) -> Vec<(&'a str, &'static str)> {
    let each = manifest.definitions[&operation.params].fields().iter().map(|field| {
        let may_be_null = field.shape.nullable || field.presence == Presence::Optional;
        (
            field.name.as_str(),
            if may_be_null { "Variant" } else { spelling(&field.shape.ty, manifest) },
        )
    });
    each.collect()
}

fn spelling(ty: &Type, manifest: &Manifest) -> &'static str {
    match ty {
        Type::String | Type::Path => "String",
        Type::Integer => "int",
        Type::Number => "float",
        Type::Boolean => "bool",
        Type::Vector(2, _) => "Vector2",
        Type::Vector(3, _) => "Vector3",
        Type::Vector(..) => "Vector4",
        Type::Color => "Color",
        Type::Json => "Variant",
        Type::List(_) => "Array",
        Type::Map(_) | Type::SceneStats => "Dictionary",
        Type::Named(name) => match &manifest.definitions[name].form {
            Form::Record { .. } => "Dictionary",
            Form::Enum(_) => "String",
            Form::Union(_) => "Variant",
            Form::Alias(ty) => spelling(ty, manifest),
        },
    }
}

fn values(skill: &Skill, _: &Config) -> Value {
    let manifest = skill.manifest;
    let used = reachable(
        skill.operations.iter().map(|operation| &operation.contract.params),
        &manifest.types,
    );
    let types: Value =
        used.into_iter().map(|name| (name, without_prose(&manifest.types[name]))).collect();
    let contracts = skill.operations.iter().map(|operation| {
        let contract = &operation.contract;
        let entry = json!({
            "key": contract.key,
            "hash": contract.hash(),
            "effect": contract.effect,
            "script": skill.script(operation),
            "function": unless_among(TAKEN, &operation.name),
            "arguments": arguments(manifest, operation),
            "names": Vec::from_iter(signature(manifest, operation).into_iter().map(|(name, _)| name)),
            "open": matches!(manifest.definitions[&operation.params].form, Form::Record { open: true, .. }),
            "params": without_prose(&contract.params),
        });
        (&operation.name, entry)
    });
    json!({
        "types": laid_out("const TYPES := ", &types, "", 0),
        "contracts": laid_out("const CONTRACTS := ", &contracts.collect(), "", 0),
    })
}

fn flat(value: &Value) -> String {
    match value {
        Value::String(text) => code::string(text),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(flat)).join(", ")),
        Value::Object(fields) => {
            let each =
                fields.iter().map(|(key, item)| format!("{}: {}", code::string(key), flat(item)));
            format!("{{{}}}", Vec::from_iter(each).join(", "))
        }
        other => other.to_string(),
    }
}

/// A literal between other text, broken as gdformat breaks it.
fn laid_out(before: &str, value: &Value, after: &str, depth: usize) -> String {
    let (indent, line) = ("\t".repeat(depth), format!("{before}{}{after}", flat(value)));
    if depth * TAB + line.chars().count() <= WIDTH {
        return indent + &line;
    }
    if depth > 0 && !before.is_empty() {
        return format!("{indent}{}\n{}", before.trim_end(), laid_out("", value, after, depth));
    }
    let (open, close, items): (_, _, Vec<_>) = match value {
        Value::Array(items) => ('[', ']', items.iter().map(|item| (String::new(), item)).collect()),
        Value::Object(fields) => {
            ('{', '}', fields.iter().map(|(key, item)| (code::string(key) + ": ", item)).collect())
        }
        _ => return indent + &line,
    };
    let items = items.iter().map(|(key, item)| laid_out(key, item, ",", depth + 1) + "\n");
    format!("{indent}{before}{open}\n{}{indent}{close}{after}", String::from_iter(items))
}
