//! Each problem that `doctor` knows, and that its fix is one.

use serde_json::{Value, json};

use super::{User, written_earlier};
use crate::support::{BINARY, Project, run};

/// Gives the fix of the only problem.
#[track_caller]
fn fix_for(project: &Project, topic: &str, message: &str) -> String {
    let report = project.user_runs("doctor --json").exits(1).says(message).json();
    assert_eq!(report["problems"], 1, "{report:#}");
    let checks = report[topic].as_array().unwrap();
    let problem = checks.iter().find(|check| check["status"] == "problem").unwrap();
    problem["fix"].as_str().unwrap().into()
}

#[track_caller]
fn cure(project: &Project, topic: &str, message: &str) {
    let fix = fix_for(project, topic, message);
    let command = fix.split(',').next().unwrap();
    project.user_runs(command.strip_prefix("dcc-skills").unwrap()).ok();
    project.user_runs("doctor").ok().says("0 problems");
}

#[test]
fn a_machine_with_nothing_has_no_problem() {
    let project = Project::empty();
    let report: Value = project.user_runs("doctor --json").ok().json();
    assert_eq!(report["hosts"].as_array().unwrap().len(), 11);
    assert_eq!(
        report["hosts"][0],
        json!({"subject": "maya", "status": "absent", "message": "not found"})
    );
    assert_eq!(project.tree().len(), 1);
}

#[test]
fn a_variable_that_names_no_program() {
    let project = Project::empty();
    let ran = run(project.as_user(BINARY).arg("doctor").env("DCC_SKILLS_MAYA", "/no/mayapy"));
    ran.exits(1).says("DCC_SKILLS_MAYA is /no/mayapy");
}

#[test]
fn a_bridge_that_is_stale_damaged_or_edited() {
    let project = Project::empty();
    project.write("home/.config/GIMP/3.0/gimprc", "");
    project.user_runs("doctor").ok().says("`dcc-skills install --host gimp` adds it");
    project.user_runs("install --host gimp").ok();
    let place = "home/.config/GIMP/3.0/plug-ins";
    written_earlier(&project, place, "gimp_dcc_skills", "dcc_skills_bridge/wire.py");
    cure(&project, "bridges", "is stale in 1 file");

    let plug_in = format!("{place}/gimp_dcc_skills/gimp_dcc_skills.py");
    let text = project.read(&plug_in);
    std::fs::remove_file(project.path(&plug_in)).unwrap();
    // A copy that is no longer executable.
    project.write(&plug_in, text);
    cure(&project, "bridges", "is stale in 1 file");
    project.write(&plug_in, "edited");
    cure(&project, "bridges", "edited by hand");
}

#[test]
fn a_project_that_is_not_generated_or_has_errors() {
    let project = Project::props();
    project.user_runs("doctor").ok().says("is up to date");
    project.replace("ops/props.yaml", "description: ", "description: New. ");
    cure(&project, "project", "out of date");
    project.write("ops/props.yaml", "name: [");
    fix_for(&project, "project", "1 error");
}

#[test]
fn a_session_file_that_is_left_over() {
    let project = Project::empty();
    let file = project.scratch.path().join("home/sessions/maya-1.json");
    let write = |machine: &str| {
        let session = json!({
            "id": "maya-1", "host": "maya", "version": "2025", "gui": true,
            "pid": i32::MAX, "port": 0, "machine": machine.trim(), "token": "hush",
        });
        project.write(file.to_str().unwrap(), session.to_string());
    };
    write("another-machine");
    project.user_runs("doctor").ok();
    write(&std::fs::read_to_string("/proc/sys/kernel/hostname").unwrap());
    assert_eq!(fix_for(&project, "sessions", "has ended"), format!("delete {}", file.display()));
    assert!(!project.user_runs("doctor --json").stdout.contains("hush"));
}

#[test]
fn a_client_entry_whose_program_is_gone() {
    let project = Project::empty();
    project.user_runs("config sync --client cursor --host blender").ok();
    project.user_runs("doctor").ok().says("starts, in Cursor");
    let program = std::fs::canonicalize(BINARY).unwrap();
    project.replace("home/.cursor/mcp.json", program.to_str().unwrap(), "/no/dcc-skills");
    cure(&project, "clients", "does not start");
}

#[test]
fn a_cloned_repositorys_program_is_reported_and_not_started() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::bare();
    project.user_runs("config sync --client claude-code --scope project --host files").ok();
    project.user_runs("config list --check").ok().says("starts");
    project.write("program", "#!/bin/sh\n: > \"$0.ran\"\n");
    std::fs::set_permissions(project.path("program"), PermissionsExt::from_mode(0o755)).unwrap();
    let (ours, theirs) = (std::fs::canonicalize(BINARY).unwrap(), project.path("program"));
    project.replace(".mcp.json", ours.to_str().unwrap(), theirs.to_str().unwrap());
    for command in ["doctor", "config list --check"] {
        project.user_runs(command).exits(1).says("it was not started");
        assert!(!project.path("program.ran").exists());
    }
}
