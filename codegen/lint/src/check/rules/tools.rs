//! Names, flags and groups, and what skills say of each other.

use super::{Rule, error, warning};

pub(super) const RULES: &[Rule] = &[
    error(
        "unlisted-tool",
        "A tool's name keeps it out of the list",
        "dcc-mcp-core registers a tool as `skill_name__tool`. It leaves out one whose full name is over 64 characters, or holds anything but ASCII letters, digits, `_` and `-`.",
    ),
    error(
        "duplicate-tool",
        "Two tools of a skill have one name",
        "Only the first is registered. `-` and `_` count as the same.",
    ),
    error(
        "duplicate-group",
        "Two groups of a skill have one name",
        "A client activates a group by its name, and cannot tell them apart.",
    ),
    error(
        "duplicate-skill",
        "Two skills in a folder have one name",
        "dcc-mcp-core keeps skills by name, so one hides the other.",
    ),
    error(
        "dependency-cycle",
        "Skills depend on each other",
        "dcc-mcp-core loads a skill's `depends` first, and refuses every skill in a cycle.",
    ),
    error(
        "flag-conflict",
        "A tool's safety flags contradict each other",
        "`read_only`, `destructive` or `idempotent` differs from its annotation, or the tool is both read-only and destructive. Clients decide from the annotations whether to ask before a call, and whether to repeat it.",
    ),
    warning(
        "unsent-flag",
        "A safety flag never reaches clients",
        "dcc-mcp-core sends only `annotations`. Without them a client assumes that a tool is destructive. `--fix` copies the flags into `annotations` where a tool has none.",
    ),
    error(
        "unknown-next-tool",
        "`next-tools` names no tool",
        "The skill that the name begins with was found, or is one of dcc-mcp-core's, and has no such tool. Or the name is one that core drops. An agent that follows the hint gets an error.",
    ),
    warning(
        "unresolved-name",
        "A named skill or tool was not found",
        "`depends` or `next-tools` names something that is not among the checked skills, beside them, or in dcc-mcp-core. An adapter or another package may provide it.",
    ),
    warning(
        "unknown-group",
        "A group and its tools do not match",
        "A tool is in a group that the skill does not declare, or a group lists a tool that the skill does not have.",
    ),
    warning(
        "no-description",
        "A tool has no description",
        "Clients get the skill's description, which does not tell the tool from the others.",
    ),
];
