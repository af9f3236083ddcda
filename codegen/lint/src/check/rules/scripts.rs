//! Scripts, and whether they agree with what is declared.

use super::{Rule, error, warning};

pub(super) const RULES: &[Rule] = &[
    error(
        "missing-script",
        "A tool has no script",
        "dcc-mcp-core takes `source_file`, else the file in `scripts/` with the tool's name, else the only file there. Where an adapter registers the handler itself, silence the rule. `--fix` mends backslashes and a missing `scripts/`.",
    ),
    error("script-syntax", "A script is not valid Python", "Every call to its tools fails."),
    error(
        "no-entry-point",
        "Nothing in a script runs the tool",
        "In a host, dcc-mcp-core calls the script's `main`, and does not await it. As a subprocess, it runs the file. Only Unreal's adapter takes a `@skill_entry` function of another name.",
    ),
    error(
        "silent-success",
        "A script reports success without running",
        "`skill_entry(main)` at the foot of a script wraps `main` and never calls it. As a subprocess the script prints nothing, which dcc-mcp-core takes for success. Write `run_main(main)`.",
    ),
    warning(
        "no-main-guard",
        "A script does nothing as a subprocess",
        "It defines `main` and never calls it, and its tool does not have `affinity: main`. Wherever dcc-mcp-core has no in-process executor, a call reports success and does nothing.",
    ),
    warning(
        "dict-entry",
        "`main` takes its arguments as one dict",
        "Core's in-process runner allows `main(params)`. `run_main`, and the adapters for Maya and 3ds Max, call `main(**arguments)`, which fails.",
    ),
    error(
        "missing-schema",
        "A function has parameters that no schema declares",
        "dcc-mcp-core does not read signatures, so clients see a tool that takes nothing, and have to guess.",
    ),
    error(
        "unaccepted-param",
        "A declared parameter cannot reach the function",
        "The function that receives the arguments, after any forwarding of `**kwargs`, has no such parameter, and the call raises `TypeError`. Or the name starts with `_`, and dcc-mcp-core removes the argument.",
    ),
    error(
        "unrequired-param",
        "A function needs a parameter that callers may leave out",
        "A call that fits the schema raises `TypeError`. A `default` in the schema does not help, because dcc-mcp-core fills in none.",
    ),
    error(
        "default-mismatch",
        "The schema and the script have different defaults",
        "Clients are told one value, and a call that leaves the parameter out gets the other. A default of `None` is not compared.",
    ),
    warning(
        "ignored-param",
        "A declared parameter is never read",
        "It ends in a `**kwargs` that the function does not use, so giving it changes nothing.",
    ),
    warning(
        "newer-python",
        "A script needs a newer Python than its host may have",
        "The oldest version is the one in the SKILL.md's `compatibility`, as in `Python 3.10+`. Without one it is 3.7 for Maya, 3ds Max, Blender, Houdini, MotionBuilder and FreeCAD, whose adapters support it, and otherwise 3.9.",
    ),
    warning(
        "import-path",
        "A script's imports depend on the import path",
        "dcc-mcp-core's validator refuses a script that uses `__file__` and adds to `sys.path`. Maya's adapter does not put `scripts/` on the path, so a plain import of a helper fails there. A helper in a package works everywhere.",
    ),
];
