use serde_json::{Value, json};

use super::{CLAUDE_CODE, CODEX, CURSOR, User, names};
use crate::support::Project;

fn cursor_user(servers: &Value) -> Project {
    let user = Project::empty();
    user.write(CURSOR, json!({"mcpServers": servers}).to_string());
    user
}

#[test]
fn the_target_wins_and_malformed_entries_are_rejected_by_name() {
    let user = cursor_user(&json!({
        "both": {"command": "theirs"},
        "good": {"command": "npx", "args": ["-y", "a\"b\\c"], "env": {"PORT": 80}, "note": 1},
        "text": "npx",
        "empty": {},
        "args": {"command": "a", "args": "-y"},
        "web": {"url": "https://a.example/mcp"},
        "off": {"command": "a", "disabled": true},
        "limited": {"command": "a", "disabledTools": ["delete"]},
        "dcc-maya": {"command": "a", "env": {"DCC_SKILLS_ENTRY": "dcc-maya"}},
    }));
    user.write(CLAUDE_CODE, r#"{"mcpServers": {"both": {"command": "mine"}}}"#);
    let import = "import --from cursor --client claude-code";
    user.config(&format!("{import} --dry-run")).exits(1).says("add     good");
    assert!(user.backups().is_empty());

    let mut ran = user.config(import).exits(1).says("without `note`").says("--network");
    for name in ["text", "empty", "args", "limited"] {
        ran = ran.says(&format!("refuse  {name}:"));
    }
    let good = json!({"type": "stdio", "command": "npx", "args": ["-y", "a\"b\\c"], "env": {"PORT": "80"}});
    assert_eq!(
        user.json(CLAUDE_CODE)["mcpServers"],
        json!({"both": {"command": "mine"}, "good": good})
    );
}

#[test]
fn a_url_is_never_written_for_claude_desktop() {
    let user = cursor_user(&json!({"web": {"url": "https://a.example"}, "a": {"command": "a"}}));
    let import = "import --from cursor --client claude-desktop --path desktop.json";
    user.config(import).ok().says("skip    web");
    user.config(&format!("{import} --network")).exits(1).says("refuse  web: Claude Desktop erases");
    assert_eq!(names(&user.json("desktop.json")["mcpServers"]), ["a"]);
}

#[test]
fn variables_survive_a_trip_through_every_dialect() {
    let servers = json!({
        "local": {"command": "a", "args": ["x"], "env": {"KEY": "${env:KEY}", "MODE": "fast"}},
        "web": {
            "url": "https://a.example/mcp",
            "headers": {"Authorization": "Bearer ${env:TOKEN}", "X-Key": "${env:KEY}", "X-App": "a"},
        },
    });
    let user = cursor_user(&servers);
    user.config("import --network --from cursor --client codex").ok();
    for line in ["env_vars = [\"KEY\"]", "bearer_token_env_var = \"TOKEN\"", "\nhttp_headers = "] {
        assert!(user.read(CODEX).contains(line), "{}", user.read(CODEX));
    }
    user.config("import --network --from codex --client claude-code").ok();
    let web = &user.json(CLAUDE_CODE)["mcpServers"]["web"];
    assert_eq!(web["type"], "http");
    assert_eq!(web["headers"]["Authorization"], "Bearer ${TOKEN}");
    user.config("import --network --from claude-code --client vscode --scope project").ok();
    user.config("import --network --from-path .vscode/mcp.json --client cursor --path b.json").ok();
    assert_eq!(user.json("b.json")["mcpServers"], servers);
}

#[test]
fn what_the_target_cannot_say_is_refused() {
    for (from, entry, to, why) in [
        ("cursor", json!({"command": "${env:A}"}), "claude-desktop", "an environment variable"),
        ("cursor", json!({"command": "${workspaceFolder}/a"}), "claude-code", "editor's variable"),
        ("cursor", json!({"command": "a", "env": {"A": "${env:B}"}}), "codex", "`env.A`"),
        ("claude-code", json!({"command": "${A:-b}"}), "cursor", "a default"),
        ("claude-code", json!({"type": "sse", "url": "http://a.example"}), "codex", "no `sse`"),
        ("claude-desktop", json!({"command": "a", "args": ["${A}"]}), "claude-code", "a literal"),
        ("vscode", json!({"command": "a", "args": ["${input:key}"]}), "vscode", "an input"),
        ("vscode", json!({"command": "a", "cwd": "/a"}), "claude-code", "no `cwd`"),
    ] {
        let user = Project::empty();
        user.write(
            "from",
            json!({"mcpServers": {"a": entry}, "servers": {"a": entry}}).to_string(),
        );
        let import =
            format!("import --network --from {from} --from-path from --client {to} --path to");
        user.config(&import).exits(1).says(why);
        assert!(!user.path("to").exists());
    }
}
