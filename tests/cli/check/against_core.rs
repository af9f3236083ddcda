//! What `check` says that dcc-mcp-core does, beside what it does.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{add_skill, case, findings};
use crate::support::{Project, here, python, run};

/// The rules whose errors mean that core has no tools for the skill.
const FATAL: [&str; 4] = ["dropped-file", "syntax", "duplicate-key", "encoding"];

const ENTRIES: &str = "description:|description: ~|description: 3|description: '3'|read_only:|read_only: 'true'|read_only: yes|read_only: TRUE|produces:|produces: [1]|produces: a|next-tools:|next-tools: []|next-tools: {on-success: }|next-tools: {on-success: a}|annotations:|annotations: []|annotations: {title: 1}|execution:|affinity:|affinity: Main|timeout_hint_secs: 0|timeout_hint_secs: 1.0|timeout_hint_secs: -1|timeout_hint_secs: 010|timeout_hint_secs: 0x10|timeout_hint_secs: 4294967296|deferred: false|deferred:|risk: none|tool-role: action|side_effects: [a]|side_effects: {creates: 1}|call_examples: [{note: a}]|call_examples: [{arguments: }]|input_schema: {properties: {1: {}}}|input_schema: {properties: {on: {}}}|input_schema: {a: !b c}|input_schema: {a: [b:]}|input_schema: {a: b, c, c}|input_schema: {\n  a: b\n}|description: \"a\nb\"|description:\ta|description: a\u{7}|description: a\u{2028}  group: b|other: {a: 1, a: 2}|1: 2|aliases: [a]\n  search_aliases: [b]";

const FILES: [&str; 8] = [
    "\u{feff}tools:\n- run\n",
    "\u{feff}# A comment.\ntools:\n- run\n",
    "tools:\n- run\n---\n",
    "- run\n",
    "tools:\r- run\r",
    "tools: [run]\ngroups: [{name: 3, tools: [4], description: }]",
    "tools: [run]\ngroups: {a: b}",
    "tools: [run]\ngroups: [{default_active: 'true'}]",
];

/// Each skill's tools by their names, or null.
pub fn loaded(tree: &Project) -> Value {
    run(tree.command(python()).arg(here("cli/scripts/list_loaded.py"))).ok().json()
}

/// Copies of a sound file, each with a few slips of the keyboard.
fn mistyped(count: usize) -> Vec<String> {
    let sound = "tools:\n- name: run\n  description: >-\n    Run it.\n  affinity: main\n  annotations: &a {read_only_hint: true}\n  input_schema:\n    properties:\n      size: {type: number, enum: [1, \"b\"], other: *a}\n  next-tools:\n    on-success:\n    - run\n";
    let slips: Vec<_> = " \n\t:,-[]{}'\"#&*!|>?%@\\1é".chars().collect();
    let mut random = fastrand::Rng::with_seed(6);
    let copy = |_| {
        let mut chars: Vec<_> = sound.chars().collect();
        for _ in 0..random.usize(1..3) {
            let at = random.usize("tools:\n- ".len()..chars.len());
            let typed = random.bool().then(|| slips[random.usize(..slips.len())]);
            chars.splice(at..at + random.usize(..2), typed);
        }
        chars.into_iter().collect()
    };
    (0..count).map(copy).collect()
}

fn tree_of(files: &[String]) -> Project {
    let tree = Project::empty();
    files.iter().enumerate().for_each(|(at, tools)| add_skill(&tree, &format!("s{at}"), tools));
    tree
}

#[test]
fn mistyped_files_never_crash_it_and_repairs_come_to_rest() {
    let tree = tree_of(&mistyped(500));
    let left = findings(&tree, "--fix");
    assert!(left.iter().all(|finding| finding["fixable"] == false));
    tree.cli("check").exits(1);
}

#[test]
#[ignore = "needs dcc-mcp-core"]
fn a_file_is_said_to_be_dropped_exactly_when_core_drops_it() {
    let entries = ENTRIES.split('|').map(|entry| format!("tools:\n- name: run\n  {entry}\n"));
    let files: Vec<_> = entries.chain(FILES.map(String::from)).chain(mistyped(1500)).collect();
    let tree = tree_of(&files);
    let (found, loaded) = (findings(&tree, ""), loaded(&tree));
    let is_fatal = |finding: &&Value| FATAL.iter().any(|rule| finding["rule"] == *rule);
    let dropped: HashSet<_> =
        found.iter().filter(is_fatal).map(|it| it["skill"].as_str()).collect();
    let disputed = files.iter().enumerate().filter(|(at, _)| {
        let name = format!("s{at}");
        dropped.contains(&Some(&name)) != (loaded[&name] == json!({}))
    });
    let disputed: Vec<_> =
        disputed.map(|(at, file)| format!("{}\n{file}", loaded[format!("s{at}")])).collect();
    assert!(disputed.is_empty(), "{}", disputed.join("\n"));
}

#[test]
#[ignore = "needs dcc-mcp-core"]
fn core_reads_what_was_meant_after_a_repair() {
    let tree = case("dropped-files");
    for name in ["misread-keys", "names-and-flags", "frontmatter"] {
        tree.copy_in(&here(&format!("fixtures/checks/{name}/tree")));
    }
    let before = loaded(&tree);
    assert_eq!((&before["values"], &before["unnamed"]), (&json!({}), &json!({})));
    findings(&tree, "--fix");

    let after = loaded(&tree);
    for tool in ["block", "flush", "inline"] {
        assert_eq!(after["values"][tool]["next_tools"]["on_success"], json!(["flow"]));
    }
    let path = &after["keys"]["first"]["input_schema"]["properties"]["path"];
    assert_eq!(path["description"], "Where to write, as \"a.fbx\", or nothing.");
    assert_eq!(after["keys"]["second"]["input_schema"]["required"], json!(["path"]));
    assert_eq!(after["names"]["unsent"]["annotations"]["readOnlyHint"], true);
    assert!(after["unnamed"]["run"].is_object());
}
