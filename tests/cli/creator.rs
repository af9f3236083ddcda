//! `new` and `check` as operations, and as a skill.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{BINARY, Project, Ran, here, python, run};

fn call(project: &Project, key: &str, params: Value, flags: &[&str]) -> Ran {
    let mut command = project.command(BINARY);
    command.args(["call", "--host", "creator", "--json", key, "--params", &params.to_string()]);
    run(command.args(flags).env("CARGO", "no-cargo"))
}

#[test]
fn new_needs_approval_and_check_does_not() {
    let project = Project::empty();
    let new = |flags| call(&project, "skills.new", json!({"project": ".", "name": "rigs"}), flags);
    new(&[]).exits(1).says("approval_required");
    assert!(project.files().is_empty());
    assert_eq!(new(&["--approve"]).ok().json()["files_to_edit"][1], "ops/rigs.yaml");
    new(&["--approve"]).exits(1).says("exists already");

    let check = || call(&project, "skills.check", json!({"path": "."}), &[]).ok().json();
    assert_eq!(check(), json!({"skills": 1, "errors": 0, "warnings": 0, "findings": []}));
    project.replace("ops/rigs.yaml", "params:", "parms:");
    assert_eq!(check()["findings"][0]["file"], "ops/rigs.yaml");
}

#[test]
fn new_builds_none_of_the_projects_code() {
    let project = Project::empty();
    project.write("dcc-skills.yaml", "version: 1\nname: case\nrust: [.]\n");
    project.write("Cargo.toml", "");
    let stored = json!({
        "version": 1, "crate": {"path": "."}, "program": "a", "manifests": [], "implements": []
    });
    let params = json!({"project": ".", "name": "rigs"});
    call(&project, "skills.new", params.clone(), &["--approve"]).exits(1).says("not been stored");
    assert!(!project.path("ops").exists());
    project.write("generated/manifests/old.json", stored.to_string());
    call(&project, "skills.new", params, &["--approve"]).ok();
}

fn with_the_skill() -> Project {
    let project = Project::empty();
    let skills = Project { root: project.path("skills"), ..Project::empty() };
    skills.copy_in(Path::new(project.cli("skill").ok().stdout.trim()));
    project
}

#[test]
fn the_skill_that_the_command_gives_has_no_findings() {
    with_the_skill().cli("check").ok().says("1 skill with 2 tools: no findings");
}

#[test]
#[ignore = "needs dcc-mcp-core and the mcp client"]
fn an_agent_scaffolds_and_validates_through_core_and_through_the_sidecar() {
    for way in ["creator_in_core", "creator_sidecar"] {
        let project = with_the_skill();
        let mut check = project.command(python());
        check.arg(here("cli/scripts/check_shipped.py")).arg(way);
        run(check.env("DCC_SKILLS_BIN_DCC_SKILLS", BINARY)).ok().says(&format!("{way} passed"));
    }
}
