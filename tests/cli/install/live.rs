//! After `install`, a host that is started the ordinary way is a session.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::User;
use crate::support::{BINARY, Project, Running, program, run, wait_until};

/// GIMP queries every plug-in then.
const FIRST_START: Duration = Duration::from_secs(300);

struct Desktop {
    project: Project,
    display: String,
    _server: Running,
}

impl Desktop {
    /// With this host's bridge installed, before its first start.
    fn with(host: &str, project: Project) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp"]).stdout(Stdio::piped());
        let mut server = Running(server.spawn().unwrap());
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap();
        run(project.as_user(BINARY).args(["install", "--host", host])).ok().says("installed");
        Self { project, display: format!(":{}", number.unwrap()), _server: server }
    }

    fn command(&self, program: impl AsRef<std::path::Path>) -> Command {
        let mut command = self.project.as_user(program);
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command.env_remove("PYTHONDONTWRITEBYTECODE");
        command
    }

    fn sessions(&self) -> Vec<Value> {
        let mut listed = self.project.user_runs("sessions --json").ok().json();
        serde_json::from_value(listed["sessions"].take()).unwrap()
    }

    /// The host stays until what is returned is dropped.
    fn open(&self, command: &mut Command, call: &str) -> Running {
        let mut host = Running(command.stdin(Stdio::null()).spawn().unwrap());
        let start = Instant::now();
        while self.sessions().iter().all(|session| session["state"] != "ready") {
            assert_eq!(host.0.try_wait().unwrap(), None);
            assert!(start.elapsed() < FIRST_START, "there is no session");
            std::thread::sleep(Duration::from_millis(500));
        }
        assert_eq!(Vec::from_iter(self.sessions().iter().map(|it| it["gui"].clone())), [true]);
        self.project.user_runs(&format!("call --approve --host {call}")).ok();
        host
    }

    fn has_had_a_session(&self) -> bool {
        self.project.scratch.path().join("home/sessions").exists()
    }

    fn blender(&self) -> Command {
        let mut command = self.command(program("DCC_SKILLS_BLENDER", "blender"));
        // Debian's build adopts the first Python on PATH as its own.
        command.env("PATH", "/usr/bin:/bin");
        command
    }
}

#[test]
#[ignore = "needs Blender and Xvfb"]
fn blenders_window_is_a_session_and_a_render_is_not() {
    let desktop = Desktop::with("blender", Project::empty());
    let reload = "import bpy; bpy.utils.load_scripts(reload_scripts=True)";
    let batch = run(desktop.blender().arg("-b")).ok();
    assert!(!desktop.has_had_a_session() && !batch.stderr.contains("Traceback"), "{batch:?}");

    let window = desktop
        .open(desktop.blender().args(["--python-expr", reload]), "blender mesh.create_sphere");
    desktop.project.user_runs("doctor").ok().says("is ready").says("is up to date");
    drop(window);
    desktop.project.user_runs("doctor").exits(1).says("has ended");
    desktop.project.user_runs("install --host blender --uninstall").ok().says("removed");
    assert!(desktop.project.tree().iter().all(|it| !it.to_str().unwrap().contains("dcc_skills")));
}

#[test]
#[ignore = "needs Blender and Xvfb"]
fn a_broken_bridge_stops_neither_blender_nor_launch() {
    let desktop = Desktop::with("blender", Project::empty());
    let files = desktop.project.files();
    let package = files.keys().find(|it| it.ends_with("dcc_skills_bridge/__init__.py")).unwrap();
    desktop.project.write(package, "raise RuntimeError('broken')");
    let leave = "import os; os._exit(7)";
    run(desktop.blender().args(["--python-expr", leave])).exits(7).says("did not start");

    let mut launch = desktop.command(BINARY);
    desktop.open(launch.args(["launch", "--host", "blender", "--gui"]), "blender scene.info");
    wait_until("Blender has ended", || desktop.sessions().is_empty());
}

mod other_hosts {
    use super::*;

    #[test]
    #[ignore = "needs Godot 4 and Xvfb"]
    fn godots_editor_is_a_session_and_an_import_is_not() {
        let project = Project::empty();
        project.write("project.godot", "config_version=5\n");
        let desktop = Desktop::with("godot", project);
        let godot = || desktop.command(program("DCC_SKILLS_GODOT", "godot"));
        run(godot().args(["--headless", "--editor", "--quit-after", "200"])).ok();
        assert!(!desktop.has_had_a_session());

        let arguments = ["--editor", "--rendering-driver", "dummy", "--audio-driver", "Dummy"];
        drop(desktop.open(godot().args(arguments), "godot scene.new"));
        desktop.project.user_runs("install --host godot --uninstall").ok();
        assert!(!desktop.project.path("addons").exists());
        assert!(!desktop.project.read("project.godot").contains("dcc"));
    }

    #[test]
    #[ignore = "needs GIMP 3 and Xvfb"]
    fn gimps_window_is_a_session() {
        let desktop = Desktop::with("gimp", Project::empty());
        desktop.open(desktop.command("gimp").arg("--new-instance"), "gimp image.create");
        wait_until("the plug-in has ended", || desktop.sessions().is_empty());
    }
}
