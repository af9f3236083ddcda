//! A tool's name, flags and group.

use std::collections::{HashMap, HashSet};

use dcc_manifest::names::MAX_CORE_NAME;
use dcc_manifest::source::Span;
use dcc_manifest::yaml::Node;

use crate::handwritten::{Fault, Skill, Tool, repair};

/// Each flag, and the annotation that tells clients of it.
const FLAGS: [(&str, &str); 3] = [
    ("read_only", "read_only_hint"),
    ("destructive", "destructive_hint"),
    ("idempotent", "idempotent_hint"),
];

/// The full names that a skill's tools have taken.
pub(super) type Names = HashMap<String, Span>;

pub(super) fn check(skill: &Skill, tool: &Tool, names: &mut Names, out: &mut Vec<Fault>) {
    let full = tool.full_name(&skill.name);
    if tool.name.is_empty() {
        out.push(Fault::error("missing-key", &tool.span, "a tool needs `name`", "add one"));
    } else if let Some(problem) = name_problem(&full) {
        let message = format!("dcc-mcp-core leaves `{full:.100}` out of the list of tools");
        out.push(Fault::error("unlisted-tool", &tool.span, message, problem));
    } else if let Some(first) = names.insert(full.clone(), tool.span.clone()) {
        let message = format!("two tools are called `{full}`, and only the first is registered");
        let fault =
            Fault::error("duplicate-tool", &tool.span, message, "rename or remove this one");
        out.push(fault.also_at(&first, "the other"));
    }
    if tool.node.is_some() && tool.text("description").is_none_or(|text| text.trim().is_empty()) {
        let label = "clients get the skill's description in its place";
        out.push(Fault::warning(
            "no-description",
            &tool.span,
            "the tool has no description",
            label,
        ));
    }
    check_flags(tool, out);
}

/// Why core refuses a full name.
pub(super) fn name_problem(name: &str) -> Option<String> {
    match name.chars().find(|c| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-')) {
        Some(refused) => Some(format!("a name cannot hold `{refused}`")),
        None if name.is_empty() => Some("a name cannot be empty".into()),
        None => (name.len() > MAX_CORE_NAME)
            .then(|| format!("it has {} characters, and the limit is {MAX_CORE_NAME}", name.len())),
    }
}

fn check_flags(tool: &Tool, out: &mut Vec<Fault>) {
    let mut unsent = Vec::new();
    for (flag, hint) in FLAGS {
        let Some(entry) = tool.entry(flag) else { continue };
        let Some(value) = entry.value.boolean() else { continue };
        match tool.hint(hint) {
            None => unsent.push((entry, format!("\n  {hint}: {value}"))),
            Some(sent) if sent.value.boolean() == Some(!value) => {
                let message =
                    format!("`{flag}` is {value}, but clients are told that it is {}", !value);
                let fault =
                    Fault::error("flag-conflict", &entry.key, message, "make the two agree");
                out.push(fault.also_at(&sent.key, "this is what clients get"));
            }
            Some(_) => {}
        }
    }
    let raised = |(flag, hint)| {
        tool.hint(hint).or(tool.entry(flag)).filter(|it| it.value.boolean() == Some(true))
    };
    if let (Some(reads), Some(destroys)) = (raised(FLAGS[0]), raised(FLAGS[1])) {
        let message = "a tool that only reads cannot be destructive";
        let fault = Fault::error("flag-conflict", &destroys.key, message, "make one of them false");
        return out.push(fault.also_at(&reads.key, "it only reads"));
    }
    let (Some((first, _)), Some((last, _))) = (unsent.first(), unsent.last()) else { return };
    // `annotations` would hide any hint that stands directly in the tool.
    let keys = tool.node.as_ref().and_then(Node::entries).into_iter().flatten();
    let is_bare = keys
        .map(|(key, _)| key.to_lowercase())
        .all(|key| !key.ends_with("hint") && key != "annotations" && key != "<<");
    let lines: String = unsent.iter().map(|(_, line)| line.as_str()).collect();
    let edits = repair::add_after(last, &format!("annotations:{lines}")).filter(|_| is_bare);
    let message = "this safety flag never reaches clients";
    let fault = Fault::warning("unsent-flag", &first.key, message, "repeat it under `annotations`");
    out.push(fault.repaired_by(edits));
}

pub(super) fn check_groups(skill: &Skill, out: &mut Vec<Fault>) {
    let mut seen = Names::new();
    let names = skill.tools.iter().flat_map(|it| [it.name.clone(), it.full_name(&skill.name)]);
    let names: HashSet<_> = names.collect();
    for group in &skill.groups {
        if let Some(name) = group.get("name")
            && let Some(first) =
                seen.insert(name.text().unwrap_or_default().into(), name.span.clone())
        {
            let message = format!("two groups are called {}", name.describe());
            let fault = Fault::error("duplicate-group", &name.span, message, "join or rename them");
            out.push(fault.also_at(&first, "the other"));
        }
        let members = group.get("tools").and_then(Node::items).unwrap_or_default();
        for member in members.iter().filter(|_| skill.is_complete) {
            let name = member.text().unwrap_or_default();
            if !names.contains(name) {
                let message = format!("the group lists `{name}`, which the skill does not have");
                out.push(Fault::warning(
                    "unknown-group",
                    &member.span,
                    message,
                    "remove or correct it",
                ));
            }
        }
    }
    for group in skill.tools.iter().filter_map(|tool| tool.get("group")) {
        let name = group.text().unwrap_or_default();
        if !name.is_empty() && seen.insert(name.into(), group.span.clone()).is_none() {
            let message = format!("the skill declares no group `{name}`");
            let label = "a client cannot load it by itself";
            out.push(Fault::warning("unknown-group", &group.span, message, label));
        }
    }
}
