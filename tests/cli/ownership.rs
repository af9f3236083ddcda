//! `generate`, and whose each file is.

use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::support::{BINARY, Project, Running, run, run_with, wait_until};

const SCATTER: &str = "skills/blender-props/scripts/scatter.py";
const TOOLS: &str = "skills/blender-props/tools.yaml";

#[test]
fn output_is_the_same_on_every_run_and_in_every_folder() {
    assert_eq!(Project::awkward().files(), Project::awkward().files());
}

#[test]
fn check_reports_stale_missing_and_leftover_files_and_writes_nothing() {
    let project = Project::props();
    project.cli("generate --check").ok();
    project.replace("ops/props.yaml", "maximum: 1000", "maximum: 500");
    project.replace("ops/props.yaml", "maya, godot", "maya");
    fs::remove_file(project.path("generated/docs/rust.md")).unwrap();
    let before = project.files();

    let ran = project
        .cli("generate --check")
        .exits(1)
        .says("-        maximum: 1000\n+        maximum: 500\n");
    ran.says(&format!("stale  {TOOLS}"))
        .says("missing  generated/docs/rust.md")
        .says("leftover  generated/mcp/godot.json");
    assert_eq!(project.files(), before);
    project.cli("generate").ok();
    project.cli("generate --check").ok();
}

#[test]
#[ignore = "needs git"]
fn the_diff_of_check_is_a_patch() {
    let project = Project::props();
    project.replace("ops/props.yaml", "maya, godot", "maya, houdini");
    let patch = project.cli("generate --check").exits(1).stdout;
    run_with(project.command("git").args(["apply", "-"]), &patch).ok();
    project.cli("generate --check").ok();
}

#[test]
fn a_checkout_with_crlf_is_neither_stale_nor_edited() {
    let project = Project::awkward();
    for (path, bytes) in project.files() {
        project.write(&path, String::from_utf8(bytes).unwrap().replace('\n', "\r\n"));
    }
    project.cli("generate --check").ok();
    project.replace("ops/awkward.yaml", "maxItems: 3", "maxItems: 4");
    project.cli("generate").ok().says("updated");
}

#[test]
fn an_edited_file_is_kept_until_force() {
    let project = Project::props();
    project.replace(TOOLS, "timeout_hint_secs: 60", "timeout_hint_secs: 61");
    project.replace("generated/mcp/godot.json", "Scatter", "Strew");
    project.replace("ops/props.yaml", "maya, godot", "maya");
    let before = project.files();
    project.cli("generate").exits(1).says(TOOLS).says("generated/mcp/godot.json").says("--force");
    assert_eq!(project.files(), before);

    project.cli("generate --force").ok();
    assert!(
        project.read(TOOLS).contains("timeout_hint_secs: 60")
            && !project.path("generated/mcp/godot.json").exists()
    );
}

#[test]
fn a_hand_written_file_in_the_way_survives_even_force() {
    let project = Project::props();
    project.write(TOOLS, "tools: []\n");
    project.cli("generate --force").exits(1).says("did not write");
    assert_eq!(project.read(TOOLS), "tools: []\n");
}

#[test]
fn a_script_outlives_its_declaration_with_a_warning() {
    let project = Project::props();
    project.fill(SCATTER, "return {'count': 0, 'props': []}");
    let mine = project.read(SCATTER);
    fs::remove_file(project.path("ops/props.yaml")).unwrap();
    project
        .cli("generate --force")
        .ok()
        .says("no operation is declared for this script")
        .says(SCATTER);
    assert_eq!(project.read(SCATTER), mine);
    let kept: Vec<_> = project
        .files()
        .into_keys()
        .filter(|path| path.starts_with("skills/blender") || path.starts_with("tests"))
        .collect();
    assert_eq!(kept, [SCATTER, "skills/blender-props/scripts/write_report.py"]);
    assert!(!project.path("skills/rust-props").exists());
}

#[test]
fn skills_that_are_not_declared_are_left_alone() {
    let (project, other) = (Project::bare(), Project::props());
    project.write(
        "skills/broken/SKILL.md",
        "---\nname: a: b\ndcc: maya\n---\nAbout dcc-skills: nothing.\n",
    );
    other.replace("dcc-skills.yaml", "case", "other");
    other.cli("generate").ok();
    for (path, bytes) in other.files().into_iter().filter(|(path, _)| path.starts_with("skills/")) {
        project.write(&path, bytes);
    }
    let before = project.files();
    assert_eq!(project.cli("generate").ok().stderr, "");
    let after = project.files();
    assert!(before.iter().all(|(path, bytes)| after.get(path) == Some(bytes)));
}

#[test]
fn a_changed_declaration_names_the_script_and_its_new_signature() {
    let project = Project::props();
    project.fill(SCATTER, "return {'count': count, 'props': []}");
    let mine = project.read(SCATTER);
    project.replace("ops/props.yaml", "seed: {type: integer", "seed: {type: string");
    project.cli("generate").ok().says(SCATTER).says("has changed").says("seed: str | None,");

    project.replace("ops/props.yaml", "seed:", "salt:");
    for _ in 0..2 {
        project
            .cli("generate")
            .ok()
            .says(&format!("{SCATTER}:12:5"))
            .says("does not take `salt`")
            .says("salt: str | None,");
    }
    assert_eq!(project.read(SCATTER), mine);
    assert_eq!(project.call(SCATTER, json!({"source": "a"}))["error"], "stale_contract");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_carry_a_write_out_of_the_project() {
    let project = Project::props();
    let outside = project.scratch.path().join("outside");
    fs::create_dir(&outside).unwrap();
    std::os::unix::fs::symlink(&outside, project.path("skills/houdini-props")).unwrap();
    project.replace("ops/props.yaml", "maya, godot", "maya, houdini");
    project.cli("generate").exits(1).says("leads out of the project");
    assert_eq!(fs::read_dir(outside).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn nothing_is_added_or_read_through_a_link_out_of_the_project() {
    use std::os::unix::fs::symlink;
    for (folder, name) in [("ops", "tools"), ("skills", "blender-fbx-verifier")] {
        let project = Project::bare();
        let outside = project.scratch.path().join("outside");
        fs::create_dir(&outside).unwrap();
        symlink(&outside, project.path(folder)).unwrap();
        project.cli(&format!("new {name}")).exits(2).says("leads out of the project");
        assert_eq!(fs::read_dir(outside).unwrap().count(), 0);
    }
    for linked in ["ops/props.yaml", "ops", "dcc-skills.yaml", "skills/blender-fbx-verifier"] {
        let project = Project::props();
        project.cli("new blender-fbx-verifier").ok();
        let linked =
            if linked.starts_with("skills") { format!("{linked}/SKILL.md") } else { linked.into() };
        fs::rename(project.path(&linked), project.path("../moved")).unwrap();
        symlink(project.path("../moved"), project.path(&linked)).unwrap();
        for command in ["generate", "check"] {
            project.cli(command).exits(1).says("outside-project").says(&linked);
        }
    }
}

#[test]
fn the_project_is_found_upward_or_by_flag() {
    let project = Project::props();
    let from = |folder: &std::path::Path, more: &[&str]| {
        run(project.command(BINARY).current_dir(folder).args(["generate", "--check"]).args(more))
    };
    from(&project.path("skills/maya-props"), &[]).ok();
    from(project.scratch.path(), &["--project", "studio tools"]).ok();
    from(project.scratch.path(), &[]).exits(2).says("dcc-skills new");
}

#[test]
fn watch_follows_new_broken_and_mended_manifests() {
    let project = Project::bare();
    let log = project.scratch.path().join("log");
    let mut command = project.command(BINARY);
    let _watch = Running(
        command
            .args(["generate", "--watch"])
            .stdout(Stdio::null())
            .stderr(fs::File::create(&log).unwrap())
            .spawn()
            .unwrap(),
    );
    let has = |path: &std::path::Path, text: &str| {
        fs::read_to_string(path).is_ok_and(|whole| whole.contains(text))
    };
    wait_until("it watches", || has(&log, "Watching"));

    project.write("types/size.yaml", "types: {Size: {type: integer, maximum: 5}}");
    project.write("ops/a.yaml", "name: a\ndescription: A.\nhosts: maya\nimports: ../types/size.yaml\noperations:\n  go: {description: Go., effect: read, params: {n: Size}}\n");
    let tools = project.path("skills/maya-a/tools.yaml");
    wait_until("a new manifest is generated", || has(&tools, "maximum: 5"));
    project.replace("types/size.yaml", "maximum", "maximun");
    wait_until("an error is shown", || has(&log, "did you mean `maximum`?"));
    project.replace("types/size.yaml", "maximun: 5", "maximum: 7");
    wait_until("an import is followed", || has(&tools, "maximum: 7"));
}

#[test]
fn a_copy_of_a_generated_file_is_the_users() {
    let project = Project::props();
    project.write("skills/backup/tools.yaml", project.read(TOOLS));
    project.write("generated/docs/keep.md", project.read("generated/docs/maya.md"));
    project.cli("generate --check").ok();
}

#[test]
fn a_renamed_project_still_knows_its_leftovers() {
    let project = Project::props();
    project.replace("dcc-skills.yaml", "case", "renamed");
    project.replace("ops/props.yaml", "write_report:", "save_report:");
    project.cli("generate").ok().says("removed  skills/maya-props/scripts/_run_write_report.py");
}

#[test]
fn a_slip_in_the_folder_of_manifests_removes_nothing() {
    let project = Project::props();
    project.replace("dcc-skills.yaml", "case", "case\npaths: {ops: opps}");
    project.cli("generate").exits(1).says("`opps`, which does not exist");
    assert!(project.path(TOOLS).exists());
}
