//! Links, modes, signals and terminals.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use serde_json::json;

use super::{CURSOR, User, names};
use crate::support::{BINARY, Project, Running, here, python, run, wait_until};

fn mode(user: &Project, path: &str) -> u32 {
    fs::metadata(user.path(path)).unwrap().permissions().mode() & 0o777
}

fn set_mode(user: &Project, path: &str, mode: u32) {
    fs::set_permissions(user.path(path), Permissions::from_mode(mode)).unwrap();
}

#[test]
fn links_and_modes_are_kept() {
    for kept in [0o600, 0o664] {
        let user = Project::empty();
        user.write("dotfiles/real.json", "{}");
        set_mode(&user, "dotfiles/real.json", kept);
        symlink("dotfiles/real.json", user.path("link.json")).unwrap();
        user.config("sync --client cursor --path link.json --host files").ok();
        assert!(user.path("link.json").is_symlink());
        assert!(user.read("dotfiles/real.json").contains("dcc-files"));
        assert_eq!([mode(&user, "link.json"), mode(&user, &user.backups()[0])], [kept; 2]);
    }
}

#[test]
fn a_new_file_is_private_and_a_read_only_one_is_left() {
    let user = Project::empty();
    symlink("not/yet.json", user.path("link.json")).unwrap();
    user.config("sync --client cursor --path link.json --host files").ok();
    assert_eq!(mode(&user, "not/yet.json"), 0o600);
    assert_eq!(mode(&user, user.config("view --role docs").ok().stdout.trim()), 0o600);

    set_mode(&user, "not/yet.json", 0o400);
    let files = user.files();
    user.config("sync --client cursor --path link.json --remove").exits(2).says("read-only");
    assert_eq!(user.files(), files);
}

#[test]
fn the_executable_is_proved_first() {
    let user = Project::empty();
    let sync_with = |script: &str, seconds: u32| {
        user.write("program", format!("#!/bin/sh\n{script}\n"));
        set_mode(&user, "program", 0o755);
        let sync = format!("sync --client cursor --host files --timeout {seconds}");
        run(user.config_command(&sync).env("DCC_SKILLS_EXECUTABLE", "./program"))
    };
    sync_with("exit 3", 60).exits(2).says("ended without an answer");
    sync_with("echo hello", 60).exits(2).says("not MCP");
    sync_with(r#"echo '{"id": 1, "result": {}}'"#, 60).exits(2).says("as a dcc-skills sidecar");
    sync_with("/bin/sleep 600", 1).exits(2).says("no answer in 1 s");
    assert!(!user.path(CURSOR).exists());
    sync_with(&format!("exec '{BINARY}' \"$@\""), 60).ok();
    let command = &user.json(CURSOR)["mcpServers"]["dcc-files"]["command"];
    assert_eq!(*command, json!(user.path("program")));
}

/// A limit on a file's size kills a run in the middle of a write, or acts as a full disk.
#[test]
fn a_run_that_is_killed_or_fills_the_disk_loses_nothing() {
    let user = Project::empty();
    let original = json!({"history": "x".repeat(2_000_000)}).to_string();
    user.write(CURSOR, &original);
    let limited = |setup: &str| {
        let script =
            format!("{setup} ulimit -c 0; ulimit -f 1000; exec \"$0\" config sync --host files");
        run(user.as_user("sh").args(["-c", &script, BINARY]))
    };
    limited("trap '' XFSZ;").exits(2).says("cannot write it");
    assert_eq!(user.files().len(), 1);
    limited("").exits(-1);
    assert_eq!((user.files().len(), user.read(CURSOR)), (2, original.clone()));

    user.config("sync --host files").ok();
    assert_eq!((user.files().len(), user.read(&user.backups()[0])), (2, original));
}

/// The file is a pipe at first, so that the client's write comes between our read and ours.
#[test]
fn a_change_that_the_client_makes_meanwhile_is_kept() {
    let user = Project::empty();
    user.write("saved", r#"{"mcpServers": {"late": {"command": "a"}}}"#);
    run(user.command("mkfifo").arg("mcp.json")).ok();
    let mut sync = user.config_command("sync --client cursor --path mcp.json --host files");
    let mut sync = Running(sync.stdout(Stdio::null()).spawn().unwrap());
    let client = "{ echo {}; mv saved mcp.json; } > mcp.json";
    let _client = Running(user.command("sh").args(["-c", client]).spawn().unwrap());
    wait_until("sync ends", || sync.0.try_wait().unwrap().is_some());
    assert_eq!(names(&user.json("mcp.json")["mcpServers"]), ["late", "dcc-knowledge", "dcc-files"]);
    assert_eq!(user.backups().len(), 1);
}

#[test]
fn run_passes_on_the_view_and_the_status() {
    let user = Project::empty();
    let client = |script: &str| {
        run(user.config_command("run --role files -- sh -c").args([script, "--config={config}"]))
    };
    let ran = client("echo \"${0#*=}\"; cat \"${0#*=}\"; exit 7").exits(7).says("dcc-files");
    assert!(!user.path(ran.stdout.lines().next().unwrap()).exists());
    client("kill -9 $$").exits(137);
    user.config("run --role files -- no-such-client").exits(2).says("cannot find");
}

#[test]
fn run_keeps_the_terminal_and_ends_the_whole_tree() {
    let user = Project::empty();
    for ending in ["quit", "terminate", "hang_up"] {
        run(user.as_user(python()).arg(here("cli/scripts/in_terminal.py")).args([BINARY, ending]))
            .ok();
    }
}
