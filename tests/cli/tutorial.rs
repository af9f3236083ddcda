//! Runs docs/tutorial.md as a reader would.

#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::{BINARY, Project, Running, run};

/// A `console` block holds commands after `$`, each with text that it has to print. Any other block
/// is a file, named in its first line.
#[test]
#[ignore = "needs Blender"]
fn every_step_of_the_tutorial_does_what_it_says() {
    let project = Project::empty();
    let folder = project.scratch.path();
    std::os::unix::fs::symlink(BINARY, folder.join("dcc-skills")).unwrap();
    let shell = |line: &str| {
        let mut command = project.command("sh");
        command.args(["-c", line]).env("HOME", folder);
        command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
        }
        command
    };
    let (mut hosts, mut commands) = (Vec::new(), 0);
    for block in include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2) {
        let Some(session) = block.strip_prefix("console") else {
            let (path, text) = block.split_once("\n# ").unwrap().1.split_once('\n').unwrap();
            project.write(path, text);
            continue;
        };
        for step in session.split("\n$ ").skip(1) {
            let mut lines = step.lines();
            let line = lines.next().unwrap();
            commands += 1;
            if let Some(line) = line.strip_suffix(" &") {
                let mut host =
                    Running(shell(&format!("exec {line}")).stdout(Stdio::piped()).spawn().unwrap());
                let ready = BufReader::new(host.0.stdout.as_mut().unwrap()).lines().next();
                assert!(ready.unwrap().unwrap().contains("is ready"));
                hosts.push(host);
                continue;
            }
            let ran = run(&mut shell(line)).exits(i32::from(line.ends_with("# exits with 1")));
            lines.fold(ran, |ran, text| ran.says(text));
        }
    }
    assert!(commands > 10);
}
