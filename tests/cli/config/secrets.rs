use serde_json::json;

use super::{CODEX, CURSOR, User};
use crate::support::Project;

const SECRET: &str = "hunter2";

#[track_caller]
fn no_command_tells(user: &Project, client: &str) {
    for command in [
        "list".into(),
        "list --check".into(),
        "sync --host files --dry-run".into(),
        format!("view --role docs --client {client}"),
        format!("import --from {client} --client claude-code --network --dry-run"),
    ] {
        for format in ["", "--json"] {
            let ran = user.config(&format!("{command} {format}"));
            assert!(ran.code <= 2 && !format!("{ran:?}").contains(SECRET), "{command}: {ran:#?}");
        }
    }
}

#[test]
fn no_value_is_printed() {
    let user = Project::empty();
    let env = json!({"DCC_SKILLS_ENTRY": "dcc-files", "DCC_SKILLS_HOME": "/hunter2", "A": SECRET});
    let servers = json!({
        "a": {"command": "npx", "args": ["--key", SECRET], "env": {"KEY": SECRET}},
        "b": {"command": "npx server --key hunter2"},
        "c": {"command": "KEY=hunter2 server"},
        "d": {"url": "https://me:hunter2@a.example/hunter2?key=hunter2", "headers": {"X": SECRET}},
        "e": {"url": "https://hunter2:a/b@a.example"},
        "f": {"url": "https://a.example/?me@hunter2"},
        "g": {"url": SECRET},
        "h": {"command": "a", "args": SECRET},
        "i": {"command": "a", "env": {"KEY": [SECRET]}},
        "j": {"command": "a", "args": ["${hunter2}"]},
        "k": {"type": SECRET, "command": "a"},
        "l": SECRET,
        "dcc-files": {"command": "/gone", "args": ["serve", "--host", "files", SECRET], "env": env},
    });
    user.write(CURSOR, format!("// {SECRET}\n{}", json!({"mcpServers": servers})));
    no_command_tells(&user, "cursor");
    let listed = user.config("list").exits(1).says("a: npx, 2 arguments, env KEY");
    listed.says("d: https://a.example, headers X").says("h: malformed: `args`");
}

#[test]
fn a_parse_error_does_not_quote_the_line() {
    for (client, path, text) in [
        ("cursor", CURSOR, "{\"KEY\": hunter2}"),
        ("cursor", CURSOR, "{\"KEY\": \"hunter2\\q\"}"),
        ("codex", CODEX, "KEY = hunter2"),
        ("codex", CODEX, "KEY = \"hunter2"),
    ] {
        let user = Project::empty();
        user.write(path, text);
        user.config("list").exits(1).says("line 1, column");
        no_command_tells(&user, client);
    }
}
