//! The model's types as Python's type checkers read them.

use std::collections::{BTreeSet, HashSet};

use dcc_manifest::model::{Definition, Field, Form, Presence, Shape, Skill, Type};
use dcc_manifest::names;

use super::code::{self, Code, INDENT, WIDTH};

/// `module` goes before each name that the generated module defines.
pub(super) fn annotation(ty: &Type, module: &str) -> String {
    match ty {
        Type::String | Type::Path => "str".into(),
        Type::Integer => "int".into(),
        Type::Number => "float".into(),
        Type::Boolean => "bool".into(),
        Type::Vector(..) | Type::Color => "list[float]".into(),
        Type::Json => format!("{module}Json"),
        Type::SceneStats => format!("dict[str, {module}Json]"),
        Type::List(each) => format!("list[{}]", of_shape(each, false, module)),
        Type::Map(each) => format!("dict[str, {}]", of_shape(each, false, module)),
        Type::Named(name) => format!("{module}{name}"),
    }
}

pub(super) fn of_shape(shape: &Shape, may_be_absent: bool, module: &str) -> String {
    let or_none = (shape.nullable || may_be_absent) && !matches!(shape.ty, Type::Json);
    annotation(&shape.ty, module) + if or_none { " | None" } else { "" }
}

/// What stands in the generated module's `if TYPE_CHECKING`, and in its `else`.
#[derive(Default)]
pub(super) struct Declarations {
    pub imports: BTreeSet<&'static str>,
    pub checked: Vec<String>,
    pub fallbacks: Vec<String>,
}

pub(super) fn declarations(skill: &Skill) -> Declarations {
    let params: HashSet<_> =
        skill.operations.iter().map(|operation| operation.params.as_str()).collect();
    let mut used = skill.manifest.used_by(skill.operations.iter().copied());
    used.retain(|(name, _)| !params.contains(name));
    // Annotations are lazy, but an alias has to follow all that it names.
    let (records, aliases): (Vec<_>, Vec<_>) =
        used.into_iter().partition(|(_, definition)| is_class(definition));
    let mut all = Declarations::default();
    for (name, definition) in records {
        all.record(name, definition);
    }
    let mut written = HashSet::new();
    for (name, _) in aliases {
        all.alias(name, skill, &mut written);
    }
    all
}

fn is_class(definition: &Definition) -> bool {
    matches!(definition.form, Form::Record { open: false, .. })
}

impl Declarations {
    fn record(&mut self, name: &str, definition: &Definition) {
        self.imports.insert("TypedDict");
        self.fallbacks.push(format!("{name} = dict"));
        let (required, optional): (Vec<_>, Vec<_>) =
            definition.fields().iter().partition(|field| field.presence == Presence::Required);
        let doc = definition.description.as_deref();
        // A keyword cannot be a field of a class, and a type's name would hide the type.
        let is_awkward = |field: &Field| {
            names::is_python_keyword(&field.name)
                || names::is_among("bool dict float int list str", &field.name)
                || field.name.starts_with(char::is_uppercase)
        };
        if definition.fields().iter().any(is_awkward) {
            let parts = [("Required", &required, true), ("Optional", &optional, false)];
            let parts = parts.into_iter().filter(|(_, fields, _)| !fields.is_empty());
            let bases = parts
                .map(|(part, fields, total)| self.called(&format!("_{name}{part}"), fields, total))
                .collect();
            self.class(name, bases, doc, &[]);
        } else if optional.is_empty() {
            self.class(name, vec!["TypedDict".into()], doc, &required);
        } else {
            let base =
                if required.is_empty() { "TypedDict".into() } else { format!("_{name}Required") };
            if !required.is_empty() {
                self.class(&base, vec!["TypedDict".into()], None, &required);
            }
            self.class(name, vec![base, "total=False".into()], doc, &optional);
        }
    }

    fn class(&mut self, name: &str, bases: Vec<String>, doc: Option<&str>, fields: &[&Field]) {
        let header =
            Code::group(format!("class {name}("), bases.into_iter().map(Code::Atom), "):").lines(1);
        let fields: Vec<_> = fields
            .iter()
            .map(|field| unbroken(format!("{INDENT}{INDENT}{}: {}", field.name, field_type(field))))
            .collect();
        let mut body = Vec::from_iter(doc.map(|doc| code::docstring(doc, 2)));
        body.extend((!fields.is_empty()).then(|| fields.join("\n")));
        let body =
            if body.is_empty() { format!("{INDENT}{INDENT}pass") } else { body.join("\n\n") };
        self.checked.push(format!("{header}\n{body}"));
    }

    fn called(&mut self, name: &str, fields: &[&Field], total: bool) -> String {
        let fields = fields.iter().map(|field| {
            Code::Atom(format!(
                "{}: {}",
                code::string(&field.name),
                code::string(&field_type(field))
            ))
        });
        let arguments = [
            Some(Code::Atom(code::string(name))),
            Some(Code::group("{", fields, "}")),
            (!total).then(|| "total=False".into()),
        ];
        self.checked.push(
            Code::group(format!("{name} = TypedDict("), arguments.into_iter().flatten(), ")")
                .lines(1),
        );
        name.into()
    }

    fn alias<'a>(&mut self, name: &'a str, skill: &Skill<'a>, written: &mut HashSet<&'a str>) {
        let definition = &skill.manifest.definitions[name];
        if is_class(definition) || !written.insert(name) {
            return;
        }
        if !matches!(definition.form, Form::Record { .. }) {
            definition
                .parts()
                .into_iter()
                .filter_map(Type::leads_to)
                .for_each(|part| self.alias(part, skill, written));
        }
        let (meaning, fallback) = match &definition.form {
            Form::Record { .. } => ("dict[str, Json]".into(), "dict"),
            Form::Alias(ty) => (Code::Atom(annotation(ty, "")), "Json"),
            Form::Enum(words) => {
                self.imports.insert("Literal");
                (
                    Code::group(
                        "Literal[",
                        words.iter().map(|word| Code::Atom(code::string(word))),
                        "]",
                    ),
                    "str",
                )
            }
            Form::Union(forms) => (Code::Atom(union(name, forms)), "Json"),
        };
        self.checked.push(unbroken(meaning.after(&format!("{name} = ")).lines(1)));
        self.fallbacks.push(format!("{name} = {fallback}"));
    }
}

/// The formatter would break a long line, and its change would read as an edit by hand.
fn unbroken(line: String) -> String {
    if line.len() > WIDTH && !line.contains('\n') { line + "  # fmt: skip" } else { line }
}

/// Null for an optional field means "absent", so a body may well write it.
fn field_type(field: &Field) -> String {
    of_shape(&field.shape, field.presence == Presence::Optional, "")
}

fn union(name: &str, forms: &[Shape]) -> String {
    let or_none = forms.iter().any(|form| form.nullable).then(|| "None".to_owned());
    let parts: indexmap::IndexSet<_> =
        forms.iter().map(|form| annotation(&form.ty, "")).chain(or_none).collect();
    let parts = Vec::from_iter(parts);
    let line = parts.join(" | ");
    let indent = INDENT.repeat(2);
    if INDENT.len() + name.len() + " = ".len() + line.len() <= WIDTH {
        return line;
    }
    let inner = if indent.len() + line.len() <= WIDTH {
        line
    } else {
        parts.join(&format!("\n{indent}| "))
    };
    format!("(\n{indent}{inner}\n{INDENT})")
}
