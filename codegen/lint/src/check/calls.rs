//! Whether a call that fits a tool's schema reaches a function that takes it.

use std::path::Path;

use dcc_contract::hint::quoted;
use dcc_contract::json::canonical;
use dcc_manifest::source::Span;
use dcc_manifest::yaml::Node;
use serde_json::Value;

use super::adapters;
use super::schema::{properties, required};
use crate::handwritten::python::{Entry, Fallback, Guard, Module, Others, Param, Receiver};
use crate::handwritten::{Fault, Reader, Skill, Tool, keys, repair};

pub(super) fn check(reader: &Reader, skill: &Skill, tool: &Tool, out: &mut Vec<Fault>) {
    // Core has a handler of its own for these, and takes no script.
    if adapters::is_core_tool(&tool.full_name(&skill.name)) && tool.get("source_file").is_none() {
        return;
    }
    let Some(path) = tool.script.as_ref().filter(|path| skill.has(path)) else {
        return out
            .extend((!is_misspelt(tool, "source_file")).then(|| missing_script(skill, tool)));
    };
    // An Agent Skill that was not written for dcc-mcp keeps ordinary programs in `scripts/`.
    let is_meant = tool.node.is_some() || (skill.host().is_some() && !tool.name.starts_with('_'));
    let is_python = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("py"));
    let Some(Ok(script)) = (is_meant && is_python).then(|| reader.module(path)) else { return };
    let entry = reader.entry(&script, &tool.name);
    out.extend(entry_fault(skill, tool, &script, &entry));
    let Some(receiver) = entry.receiver.as_ref().filter(|it| it.is_certain) else { return };
    let schema = tool.get("input_schema");
    if entry.is_program() && !tool.is_in_process_only() {
        return;
    }
    let is_declared =
        |name| schema.is_some_and(|it| properties(it).any(|(declared, _)| declared == name));
    if entry.dict_param().is_some_and(|name| !is_declared(name)) {
        let message = format!("`{}` takes all of its arguments as one dict", receiver.name);
        let first = schema.and_then(|schema| properties(schema).next());
        return out.push(if adapters::of(skill).has_own_runner {
            let place = first.map_or(&tool.span, |(_, entry)| &entry.key);
            Fault::error(
                "unaccepted-param",
                place,
                message,
                "this host's adapter passes each by name",
            )
            .also_at(&receiver.span, "the function")
        } else {
            let label = "only core's own in-process runner calls it this way";
            Fault::warning("dict-entry", &receiver.span, message, label)
        });
    }
    match schema {
        Some(schema) if ["<<", "$ref", "allOf"].iter().any(|key| schema.get(key).is_some()) => {}
        Some(schema) if schema.get("properties").is_some() || super::schema::is_closed(schema) => {
            compare(schema, tool, receiver, out);
        }
        _ if is_misspelt(tool, "input_schema") => {}
        _ => out.extend(missing_schema(tool, receiver)),
    }
}

/// The reader reports such a key, and all else follows from it.
fn is_misspelt(tool: &Tool, key: &str) -> bool {
    let mut given = tool.node.iter().filter_map(Node::entries).flatten();
    given.any(|(name, _)| name != key && keys::is_like(name, key))
}

fn missing_script(skill: &Skill, tool: &Tool) -> Fault {
    let Some((node, typed)) = tool.get("source_file").zip(tool.text("source_file")) else {
        let message = format!("no script is found for `{}`", tool.name);
        let label = format!("add `source_file`, or create scripts/{}.py", tool.name);
        return Fault::error("missing-script", &tool.span, message, label);
    };
    let forward = typed.replace('\\', "/");
    let exists = |path: &String| Path::new(path).is_relative() && skill.folder.join(path).is_file();
    let meant = [format!("scripts/{forward}"), forward].into_iter().rfind(exists);
    let label = match &meant {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "it is relative to the skill's folder".into(),
    };
    let edits =
        meant.and_then(|it| repair::replace(&node.span, dcc_codegen::emit::yaml_scalar(&it)));
    let message = format!("the script `{typed}` does not exist");
    Fault::error("missing-script", &node.span, message, label).repaired_by(edits)
}

pub(crate) fn entry_fault(
    skill: &Skill,
    tool: &Tool,
    script: &Module,
    entry: &Entry,
) -> Option<Fault> {
    let place = tool.get("source_file").map_or(&tool.span, |node| &node.span);
    let file = dcc_manifest::paths::file_name(&script.source.path);
    let has_entry = entry.has_main || (entry.stand_in.is_some() && adapters::of(skill).finds_entry);
    let runs_alone = matches!(entry.guard, Guard::RunMain | Guard::Custom);
    // Core's runner takes this variable for the result of a script that exits while it loads.
    let serves_host = script.source.text.contains("__mcp_result__");
    if let Guard::WrapsOnly(span) = &entry.guard {
        let message = "run as a subprocess, the script does nothing, and success is reported";
        let label = "this wraps the function and never calls it";
        let help = "decorate `main` with `@skill_entry`, name its parameters, and write `run_main(main)` here";
        Some(Fault::error("silent-success", span, message, label).help(help))
    } else if !has_entry && (!runs_alone || (tool.is_in_process_only() && !serves_host)) {
        let message = format!("`{file}` has no `main`, so nothing runs `{}`", tool.name);
        let label = match &entry.stand_in {
            Some(function) => format!("add `main = {function}` to the script"),
            None => "define `main` in the script".into(),
        };
        Some(Fault::error("no-entry-point", place, message, label))
    } else if entry.is_async && (tool.is_in_process_only() || !matches!(entry.guard, Guard::Custom))
    {
        let message = format!("`main` in `{file}` is async, and nothing awaits it");
        Some(Fault::error("no-entry-point", place, message, "call `asyncio.run` in a plain `main`"))
    } else if !runs_alone && !tool.is_in_process_only() {
        let message =
            format!("`{file}` never calls `main`, so as a subprocess it only reports success");
        let label = "end it with `if __name__ == \"__main__\": run_main(main)`";
        Some(Fault::warning("no-main-guard", place, message, label))
    } else {
        None
    }
}

/// Core removes an argument that starts with `_`, so such a parameter is the adapter's to fill.
fn offered(receiver: &Receiver) -> impl Iterator<Item = &Param> {
    receiver.params.iter().filter(|param| !param.name.starts_with('_'))
}

fn missing_schema(tool: &Tool, receiver: &Receiver) -> Option<Fault> {
    offered(receiver).next()?;
    let names = quoted(offered(receiver).map(|param| &param.name));
    let message =
        format!("clients are told of no parameters, but `{}` takes {names}", receiver.name);
    let fault = match tool.node {
        Some(_) => {
            Fault::error("missing-schema", &tool.span, message, "list them in `input_schema`")
                .also_at(&receiver.span, "the function")
        }
        None => {
            Fault::error("missing-schema", &receiver.span, message, "declare it in a tools.yaml")
        }
    };
    Some(fault)
}

fn compare(schema: &Node, tool: &Tool, receiver: &Receiver, out: &mut Vec<Fault>) {
    let function = &receiver.name;
    let declared = properties(schema).filter(|(name, _)| !name.starts_with('_'));
    if properties(schema).any(|(name, _)| name == "<<") {
        return;
    }
    let is_required = |name: &str| required(schema).any(|(it, _)| it == name);
    for (name, entry) in declared {
        let param = receiver.params.iter().find(|param| param.name == *name);
        let fault = match (param, receiver.others) {
            (Some(_), _) if is_required(name) => continue,
            (Some(param), _) => {
                out.extend(entry.value.get("default").and_then(|it| default_mismatch(it, param)));
                continue;
            }
            (None, Others::Unknown) => continue,
            (None, Others::Ignored) => {
                let message = format!("`{function}` never reads `{name}`");
                Fault::warning("ignored-param", &entry.key, message, "it has no effect")
            }
            (None, Others::Refused) => {
                let message = format!("`{function}` does not take `{name}`");
                Fault::error("unaccepted-param", &entry.key, message, "a call that gives it fails")
            }
        };
        out.push(fault.also_at(&receiver.span, "the function"));
    }
    for param in offered(receiver).filter(|param| param.fallback == Fallback::Required) {
        let name = param.name.as_str();
        if is_required(name) || is_required_in_every_form(schema, name) {
            continue;
        }
        let (place, label): (&Span, _) = match properties(schema).find(|(it, _)| *it == name) {
            Some((_, entry)) if entry.value.get("default").is_some() => {
                (&entry.key, "dcc-mcp-core fills in no defaults: give the function one too")
            }
            Some((_, entry)) => (&entry.key, "add it to `required`"),
            None => (&tool.span, "add it to `input_schema`"),
        };
        let message = format!("`{function}` needs `{name}`, which the schema does not require");
        let fault = Fault::error("unrequired-param", place, message, label);
        out.push(fault.also_at(&param.span, "it has no default"));
    }
}

fn is_required_in_every_form(schema: &Node, name: &str) -> bool {
    let mut unions = ["anyOf", "oneOf"].into_iter().filter_map(|key| schema.get(key)?.items());
    unions.any(|forms| forms.iter().all(|form| required(form).any(|(it, _)| it == name)))
}

fn default_mismatch(declared: &Node, param: &Param) -> Option<Fault> {
    let Fallback::Literal(actual) = &param.fallback else { return None };
    let promised = declared.to_json();
    // `None` leaves the choice to the function's body.
    let is_open = [actual, &promised].into_iter().any(Value::is_null);
    (!is_open && canonical(actual) != canonical(&promised)).then(|| {
        let message = format!(
            "the default of `{}` is {promised} here, and {actual} in the script",
            param.name
        );
        Fault::error("default-mismatch", &declared.span, message, "clients are told this")
            .also_at(&param.span, "a call without it gets this one's")
    })
}
