//! What core loads in a SKILL.md, but other readers of it refuse.

use dcc_manifest::model::Hosts;
use dcc_manifest::names;

use crate::handwritten::{Fault, Skill, keys, repair};

const MAX_DESCRIPTION_BYTES: usize = 1024;
const MAX_COMPATIBILITY: usize = 500;

pub(super) fn check(skill: &Skill, out: &mut Vec<Fault>) {
    let Some(document) = &skill.frontmatter else { return };
    let top = &document.root;
    let refused = |span, what: &str, label: &str| {
        Fault::warning("agent-skills", span, format!("Agent Skills refuses {what}"), label)
    };
    for (key, node) in &document.bracketed {
        let edits = key.as_ref().and_then(|key| repair::unbracket(key, node));
        let is_empty = node.height == 0;
        let label = if is_empty { "leave the key out" } else { "give each item its own line" };
        let fault = refused(&node.span, "brackets in frontmatter", label);
        out.push(fault.repaired_by(edits));
    }
    for alias in &document.aliases {
        out.push(refused(alias, "anchors in frontmatter", "write the value out"));
    }
    if let Some(entry) = top.entry("allowed_tools") {
        let edits = repair::replace(&entry.key, "allowed-tools");
        out.push(refused(&entry.key, "this spelling", "write `allowed-tools`").repaired_by(edits));
    }
    if let Some(name) = top.get("name").filter(|name| name.text() == Some(&skill.name)) {
        let folder = skill.folder.file_name().unwrap_or_default().to_string_lossy();
        let is_word = |word: &str| {
            !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
        };
        if !skill.name.split('-').all(is_word) || skill.name.len() > names::MAX_CORE_NAME {
            let label = "use up to 64 lower-case letters, digits and `-`";
            out.push(refused(&name.span, "this name", label));
        } else if skill.name != folder {
            let label = format!("the folder is `{folder}`");
            out.push(refused(&name.span, "a name that is not the folder's", &label));
        }
    }
    let text = |key| top.get(key).and_then(|node| Some((node.text()?, &node.span)));
    match text("description") {
        None if top.get("description").is_some() => {}
        None | Some(("", _)) => out.push(refused(&top.span, "a skill with no description", "")),
        Some((long, span)) if long.len() > MAX_DESCRIPTION_BYTES => {
            let what = format!("a description of over {MAX_DESCRIPTION_BYTES} bytes");
            out.push(refused(span, &what, "move the detail below the frontmatter"));
        }
        Some((_, span)) => {
            let mut lines = (span.start.line..=span.end.line).map(|line| span.source.line(line));
            if lines.any(|line| line.contains("---") && line.trim_end() != "---") {
                let message = "Agent Skills ends the frontmatter at a `---` in the description";
                out.push(Fault::warning("agent-skills", span, message, "write it another way"));
            }
        }
    }
    if let Some((_, span)) =
        text("compatibility").filter(|it| it.0.chars().count() > MAX_COMPATIBILITY)
    {
        let what = format!("`compatibility` of over {MAX_COMPATIBILITY} characters");
        out.push(refused(span, &what, "shorten it"));
    }
    check_settings(skill, out);
}

fn check_settings(skill: &Skill, out: &mut Vec<Fault>) {
    let settings = skill.get("metadata").and_then(|metadata| metadata.get("dcc-mcp")?.entries());
    for (key, entry) in settings.into_iter().flatten() {
        if !names::is_among(keys::METADATA, key)
            && let Some(meant) = keys::METADATA.split(' ').find(|known| keys::is_like(known, key))
        {
            let is_free = settings.is_some_and(|all| !all.contains_key(meant));
            let message = format!("dcc-mcp-core ignores `{key}`");
            let fault =
                Fault::warning("ignored-key", &entry.key, message, format!("write `{meant}`"));
            out.push(fault.repaired_by(repair::replace(&entry.key, meant).filter(|_| is_free)));
        }
    }
    if let (Some(entry), Some(name)) = (skill.setting("dcc"), skill.host())
        && let Ok(host) = Hosts::default().find(name)
        && !name.eq_ignore_ascii_case(host.core_name())
    {
        let message = format!("dcc-mcp's adapters know this host as `{}`", host.core_name());
        let label = "they will not list the skill under this name";
        out.push(Fault::warning("host-spelling", &entry.value.span, message, label));
    }
}
