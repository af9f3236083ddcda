use serde_json::json;

use super::{CLAUDE_CODE, CODEX, User, names};
use crate::support::Project;

#[test]
fn a_role_gets_its_sidecars_and_the_users_own_servers() {
    let user = Project::empty();
    let roles = "roles: {lookdev: [blender, max], code: files}";
    user.write("dcc-skills.yaml", format!("version: 1\nname: a\nhosts: [houdini]\n{roles}\n"));
    user.write(CLAUDE_CODE, r#"{"userID": "me", "mcpServers": {"mine": {"command": "a"}}}"#);
    user.write(".mcp.json", r#"{"mcpServers": {"unapproved": {"command": "a"}}}"#);
    user.config("sync --host godot --allow-mutation").ok();
    let files = user.files();
    for (role, sidecars) in [
        ("general", &["dcc-maya", "dcc-unreal"][..]),
        ("Blender", &["dcc-blender"]),
        ("plan", &[]),
        ("docs", &[]),
        ("dcc", &["dcc-houdini", "dcc-godot"]),
        ("lookdev", &["dcc-blender", "dcc-3dsmax"]),
        ("code", &["dcc-files"]),
    ] {
        let view = user.json(user.config(&format!("view --role {role}")).ok().stdout.trim());
        assert_eq!(names(&view), ["mcpServers"]);
        assert_eq!(names(&view["mcpServers"]), [&["mine", "dcc-knowledge"], sidecars].concat());
        assert!(!view.to_string().contains("ALLOW"));
    }
    assert_eq!(user.files(), files);
    user.config("view --role lookdv").exits(2).says("did you mean `lookdev`");
    user.replace("dcc-skills.yaml", "max", "mx");
    user.config("view --role docs").exits(2).says("`mx` is not a host");
}

#[test]
fn a_view_is_in_its_clients_format() {
    let user = Project::empty();
    user.write(CODEX, "model = 'o3'\n[mcp_servers.mine]\ncommand = 'a'\ntool_timeout_sec = 90\n");
    let view = user.read(user.config("view --role docs --client codex").ok().stdout.trim());
    assert!(
        view.starts_with("[mcp_servers.mine]\ncommand = \"a\"\ntool_timeout_sec = 90\n"),
        "{view}"
    );

    let mine = json!({"command": "a", "args": ["${input:key}"]});
    let file = json!({"inputs": [{"id": "key"}], "servers": {"mine": mine}});
    user.write(".vscode/mcp.json", file.to_string());
    let view =
        user.json(user.config("view --role docs --path .vscode/mcp.json").ok().stdout.trim());
    assert_eq!((&view["inputs"], &view["servers"]["mine"]), (&file["inputs"], &mine));
}
