//! What is written, kept and given back.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::{User, written_earlier};
use crate::support::{BINARY, Project, run};

const MAYA: &str = "home/maya/modules";
const SETUP: &str = "home/maya/modules/dcc_skills/scripts/userSetup.py";

fn game() -> Project {
    let project = Project::empty();
    project.write("project.godot", "\u{feff}; Mine\r\nconfig_version=5");
    project.write("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 6000.0.1f1\n");
    project.write("Packages/manifest.json", "{}");
    project.write("Game.uproject", "{}");
    project
}

#[test]
fn every_host_is_installed_once_and_leaves_nothing_behind() {
    let hosts = dcc_manifest::model::Hosts::default();
    for host in hosts.iter().filter(|host| host.is_application()) {
        let project = game();
        let is_project = ["godot", "unity", "unreal"].contains(&&*host.id);
        let path = if is_project { "." } else { "new/folder" };
        let install = |flags: &str| {
            let arguments = format!("install --host {} --path {path} --json {flags}", host.id);
            project.user_runs(&arguments).ok().json()["places"][0].clone()
        };
        let before = (project.files(), project.tree());
        let planned = install("--dry-run");
        assert_eq!((project.files(), project.tree()), before);
        assert_eq!(install(""), planned);
        assert_eq!(planned["status"], "installed");

        let installed = project.files();
        assert!(installed.len() > 15, "{}", host.id);
        assert_eq!(install("")["status"], "unchanged");
        assert_eq!(install("--uninstall --dry-run")["status"], "removed");
        assert_eq!(project.files(), installed);
        install("--uninstall");
        assert_eq!((project.files(), project.tree()), before, "{}", host.id);
        assert_eq!(install("--uninstall")["status"], "absent");
    }
}

#[test]
fn an_upgrade_removes_what_the_old_bridge_had_and_nothing_else() {
    let project = Project::empty();
    project.user_runs("install --host maya").ok();
    project.write(&format!("{MAYA}/dcc_skills/scripts/mine.py"), "mine");
    let current = project.files();
    for file in ["dcc_skills_bridge/gone.py", "dcc_skills_bridge/wire.py"] {
        written_earlier(&project, MAYA, "dcc_skills/scripts", file);
    }
    let compiled = "dcc_skills/scripts/dcc_skills_bridge/__pycache__/gone.cpython-37.pyc";
    project.write(&format!("{MAYA}/{compiled}"), "");
    project.user_runs("install --host maya").ok().says("updated");
    assert_eq!(project.files(), current);
    project.user_runs("install --host maya --uninstall").ok();
    assert_eq!(Vec::from_iter(project.files().into_values()), [b"mine"]);
}

#[test]
fn a_file_that_we_did_not_write_stops_the_whole_install() {
    let project = Project::empty();
    project.write("home/houdini20.0/houdini.env", "");
    project.write("home/houdini20.5/packages/dcc_skills.json", "{}");
    let before = project.files();
    project.user_runs("install --host houdini --force").exits(1).says("did not write it");
    project.user_runs("install --host houdini --uninstall --force").ok();
    assert_eq!(project.files(), before);
}

#[test]
fn an_edit_needs_force_and_a_checkout_with_crlf_is_none() {
    let project = Project::empty();
    project.user_runs("install --host maya").ok();
    let original = project.read(SETUP);
    project.write(SETUP, original.replace('\n', "\r\n"));
    project.user_runs("install --host maya").ok().says("unchanged");
    project.write(SETUP, "edited");
    project.user_runs("install --host maya").exits(1).says("--force");
    project.user_runs("install --host maya --uninstall").exits(1).says("edited by hand");
    project.user_runs("install --host maya --force").ok();
    assert_eq!(project.read(SETUP), original);
}

#[test]
fn a_receipt_cannot_name_a_file_outside_its_place() {
    let project = Project::empty();
    project.user_runs("install --host maya").ok();
    written_earlier(&project, MAYA, "dcc_skills/scripts", "../../../outside.py");
    project.user_runs("install --host maya --uninstall --force").exits(2).says("outside.py");
    assert_eq!(project.read("home/maya/outside.py"), "old");
}

#[test]
fn what_an_editor_adds_beside_our_files_stays_until_the_uninstall() {
    let cases = [
        ("godot", "addons/dcc_skills", "gone.gd", ".uid"),
        ("unity", "Packages/dev.dcc-skills.bridge", "Editor/Gone.cs", ".meta"),
    ];
    for (host, bridge, gone, ending) in cases {
        let project = game();
        let before = project.tree();
        project.user_runs(&format!("install --host {host}")).ok();
        written_earlier(&project, ".", bridge, gone);
        let ours = Vec::from_iter(project.tree().into_iter().filter(|path| {
            path.parent().is_some_and(|parent| parent.starts_with(project.path(bridge)))
        }));
        let companions = ours.iter().map(|path| format!("{}{ending}", path.display()));
        companions.clone().for_each(|path| fs::write(path, "").unwrap());
        project.user_runs(&format!("install --host {host}")).ok().says("updated");
        assert!(companions.clone().all(|path| fs::exists(path).unwrap()));
        project.user_runs(&format!("install --host {host} --uninstall")).ok();
        assert_eq!(project.tree(), before);
    }
}

#[test]
fn a_godot_projects_file_keeps_its_link_and_mode() {
    let project = Project::empty();
    let text = "[editor_plugins]\r\n\r\nenabled=PackedStringArray(\"res://addons/a/plugin.cfg\")";
    project.write("real.godot", text);
    symlink("real.godot", project.path("project.godot")).unwrap();
    let real = project.path("real.godot");
    fs::set_permissions(&real, PermissionsExt::from_mode(0o444)).unwrap();
    project.user_runs("install --host godot").exits(1).says("read-only");
    assert!(!project.path("addons").exists());

    fs::set_permissions(&real, PermissionsExt::from_mode(0o600)).unwrap();
    project.user_runs("install --host godot").ok().says("project.godot");
    assert!(project.read("real.godot").contains("dcc_skills/plugin.cfg\", \"res://addons/a/"));
    project.user_runs("install --host godot --uninstall").ok();
    assert_eq!(project.read("project.godot"), text);
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_hosts_project_is_found_upward_or_asked_for() {
    let project = game();
    project.write("Content/Maps/a", "");
    let mut command = project.as_user(BINARY);
    run(command.current_dir(project.path("Content/Maps")).args(["install", "--host", "unreal"]))
        .ok();
    assert!(project.path("Plugins/DccSkills/DccSkills.uplugin").is_file());
    project.user_runs("install --host unity --path Content").exits(2).says("no Unity project");
    Project::empty().user_runs("install --host godot").exits(2).says("--path");
    project.user_runs("install --host 3dsmax").exits(2).says("--path");
    project.user_runs("install --host files").exits(2).says("not an application");
}

#[test]
fn unity_and_photoshop_get_the_projects_bodies() {
    let project = game();
    project.write("dcc-skills.yaml", "version: 1\nname: studio\n");
    let manifest = "name: own\ndescription: Own.\nhosts: [unity, photoshop]\n\
        operations:\n  look: {description: Look., effect: read}\n";
    project.write("ops/own.yaml", manifest);
    project.cli("generate").ok();
    project.user_runs("install --host unity").ok().says("those of studio");
    project.user_runs("install --host photoshop --path plug").ok().says("UXP Developer Tool");
    let copies = |name| project.files().keys().filter(|path| path.ends_with(name)).count();
    assert_eq!([copies("-own/scripts/look.cs"), copies("-own/scripts/look.js")], [2, 2]);

    project.write("skills/unity-own/scripts/look.cs", "// changed");
    project.user_runs("doctor").exits(1).says("is stale in 1 file");
}

#[test]
fn a_call_with_no_session_names_install() {
    for (host, key) in [("maya", "scene.info"), ("substance_painter", "project.info")] {
        let ran = Project::empty().user_runs(&format!("call --host {host} {key}"));
        ran.exits(1).says(&format!("dcc-skills install --host {host}"));
    }
}
