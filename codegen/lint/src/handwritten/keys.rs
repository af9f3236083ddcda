//! The keys that core reads, and what it accepts for each.

use self::Shape::*;

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// A string. A number, a boolean or null is refused.
    Text,
    /// Any scalar, as it was typed.
    Scalar,
    Flag,
    Seconds,
    Word(&'static [&'static str]),
    List(&'static Shape),
    Record(&'static [Key]),
    OrNull(&'static Shape),
    Anything,
    /// The key may not be given. This says what to write instead.
    Refused(&'static str),
}

/// The spellings of a key, the usual one first, and its value.
pub(crate) type Key = (&'static [&'static str], Shape);

const TEXTS: Shape = List(&Text);

/// `openWorldHint` and the like may also stand directly in a tool that has no `annotations`.
pub(crate) const HINTS: [Key; 5] = [
    (&["read_only_hint", "readOnlyHint", "read-only-hint"], OrNull(&Flag)),
    (&["destructive_hint", "destructiveHint", "destructive-hint"], OrNull(&Flag)),
    (&["idempotent_hint", "idempotentHint", "idempotent-hint"], OrNull(&Flag)),
    (&["open_world_hint", "openWorldHint", "open-world-hint"], OrNull(&Flag)),
    (&["deferred_hint", "deferredHint", "deferred-hint"], OrNull(&Flag)),
];

const ANNOTATIONS: &[Key] =
    &[(&["title"], OrNull(&Text)), HINTS[0], HINTS[1], HINTS[2], HINTS[3], HINTS[4]];

const SIDE_EFFECTS: &[Key] = &[
    (&["creates"], Flag),
    (&["modifies"], Flag),
    (&["deletes"], Flag),
    (&["exports"], Flag),
    (&["imports"], Flag),
    (&["ui_mutation", "ui-mutation"], Flag),
    (&["file_output", "file-output"], Flag),
    (&["render"], Flag),
    (&["targets"], TEXTS),
];

const EXAMPLE: &[Key] = &[(&["arguments"], Anything), (&["note"], OrNull(&Text))];

pub(crate) const TOOL: &[Key] = &[
    (&["name"], Text),
    (&["description"], Text),
    (&["input_schema"], Anything),
    (&["output_schema"], Anything),
    (&["source_file"], Text),
    (&["group"], Text),
    (&["read_only"], Flag),
    (&["destructive"], Flag),
    (&["idempotent"], Flag),
    (&["annotations"], OrNull(&Record(ANNOTATIONS))),
    HINTS[0],
    HINTS[1],
    HINTS[2],
    HINTS[3],
    HINTS[4],
    (&["execution"], Word(&["sync", "async"])),
    (&["deferred"], Refused("write `execution: async` instead")),
    (&["affinity", "thread_affinity", "thread-affinity"], OrNull(&Word(&["any", "main"]))),
    (&["enforce_thread_affinity", "enforce-thread-affinity"], OrNull(&Flag)),
    (&["timeout_hint_secs", "timeout-hint-secs"], OrNull(&Seconds)),
    (&["job_strategy", "job-strategy"], Word(&["monolithic", "chunked", "isolated"])),
    (&["requires_in_process", "requires-in-process"], Flag),
    (&["required_capabilities", "required-capabilities"], TEXTS),
    (&["defer-loading"], Flag),
    (&["search_aliases", "search-aliases", "aliases"], TEXTS),
    (&["next-tools"], Record(&[(&["on-success"], TEXTS), (&["on-failure"], TEXTS)])),
    (&["intent"], OrNull(&Text)),
    (
        &["tool_role", "tool-role"],
        OrNull(&Word(&["read_only", "action", "destructive", "escape_hatch", "debug_only"])),
    ),
    (&["risk"], OrNull(&Word(&["low", "medium", "high", "host_script_execution"]))),
    (&["side_effects", "side-effects"], OrNull(&Record(SIDE_EFFECTS))),
    (&["produces"], TEXTS),
    (&["requires"], TEXTS),
    (&["call_examples"], List(&Record(EXAMPLE))),
];

const GROUP: &[Key] = &[
    (&["name"], Scalar),
    (&["description"], Scalar),
    (&["tools"], List(&Scalar)),
    (&["default-active", "default_active"], Flag),
];

pub(super) const TOOLS_FILE: &[Key] =
    &[(&["tools"], List(&Anything)), (&["groups"], List(&Record(GROUP)))];

pub(super) const FRONTMATTER: &[Key] = &[
    (&["name"], Text),
    (&["description"], Text),
    (&["license"], Text),
    (&["compatibility"], Text),
    (&["metadata"], Anything),
    (&["allowed-tools", "allowed_tools"], Anything),
];

/// What core reads under `metadata.dcc-mcp`. Adapters read keys of their own there too.
pub(crate) const METADATA: &str = "dcc version tags search-hint search-aliases search_aliases aliases depends products allow-implicit-invocation external-deps runtimes runtime-deps optional-runtimes tools groups prompts resources layer stage recipes branding links example-prompts example_prompts recall-context recall_context";

/// The files in `scripts/` that core takes for scripts.
pub(super) const SCRIPT_EXTENSIONS: &str = "py mel ms bat cmd sh bash ps1 vbs jsx js";

/// Whether two keys differ only in their case and their separators.
pub(crate) fn is_like(one: &str, other: &str) -> bool {
    let [one, other] = [one, other]
        .map(|key| key.bytes().filter(|it| !b"-_ ".contains(it)).map(|it| it.to_ascii_lowercase()));
    one.eq(other)
}
