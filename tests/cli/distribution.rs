//! The ways to install dcc-skills, each tried outside the checkout.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use crate::init::workflow::Runner;
use crate::init::{commit, git};
use crate::support::{BINARY, Project, here, python, run, run_with};

/// The work tree's files as they are now, committed or not.
fn sources() -> Vec<String> {
    let mut list = Command::new("git");
    list.current_dir(here("..")).args(["ls-files", "-z", "-co", "--exclude-standard"]);
    let listed = run(&mut list).ok().stdout;
    listed.split('\0').filter(|path| here("..").join(path).is_file()).map(Into::into).collect()
}

/// Its place is fixed, since cargo keeps a clone of every URL that it has seen.
static URL: LazyLock<String> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("repository");
    let _ = fs::remove_dir_all(&root);
    // Cargo would take what it built from an earlier commit at this URL for up to date.
    let known = fs::read_dir(root.with_file_name("installed").join("debug/.fingerprint"));
    let ours = known
        .into_iter()
        .flatten()
        .flatten()
        .filter(|it| it.file_name().to_string_lossy().starts_with("dcc-"));
    ours.for_each(|it| fs::remove_dir_all(it.path()).unwrap());
    let copy = Project { root, ..Project::empty() };
    sources().iter().for_each(|path| copy.write(path, fs::read(here("..").join(path)).unwrap()));
    git(&copy, &["init", "--quiet"]);
    commit(&copy, "Copy");
    format!("file://{}", copy.root.display()).replace(' ', "%20")
});

/// The builds share a folder, and so the program in it.
fn one_build_at_a_time() -> MutexGuard<'static, ()> {
    static BUILDING: Mutex<()> = Mutex::new(());
    BUILDING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn building(project: &Project, program: impl AsRef<Path>) -> Command {
    let mut command = project.command(program);
    command
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("installed"))
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("MATURIN_PEP517_ARGS", "--profile dev");
    command
}

fn works_alone(installed: PathBuf) {
    let project = Project::empty();
    let cli = |arguments: &str| run(project.command(&installed).args(arguments.split(' '))).ok();
    cli("new blender-fbx-verifier");
    cli("generate --check");
    cli("test --strict");
    cli("verify --producer blender --verifier blender --format fbx").says("ok blender-blender-fbx");
    cli("skill");
}

#[test]
#[ignore = "needs Blender and a package index"]
fn pip_makes_a_wheel_from_a_git_url_and_a_workflow_installs_it() {
    let (_building, project) = (one_build_at_a_time(), Project::empty());
    let mut pip = building(&project, python());
    run(pip.args(["-m", "pip", "wheel", "-w", "it's vendored", &format!("git+{}", *URL)])).ok();
    let wheel = project.files().into_keys().next().unwrap();
    run(project.command(BINARY).args(["init", ".", "--host", "blender", "--source", &wheel])).ok();

    run(project.command(python()).args(["-m", "venv", "../venv"])).ok();
    let runner = Runner::with_python(&project, project.path("../venv/bin/python"));
    runner.step("Install dcc-skills", &[("PIP_NO_INDEX", "1")]).ok();
    works_alone(project.path("../venv/bin/dcc-skills"));
}

#[test]
#[ignore = "needs Blender and a package index"]
fn cargo_installs_from_a_git_url() {
    let (_building, project) = (one_build_at_a_time(), Project::empty());
    let mut cargo = building(&project, env!("CARGO"));
    cargo.args(["install", "--debug", "--locked", "--root", ".", "--git", &URL, "dcc-skills"]);
    run(&mut cargo).ok();
    works_alone(project.path("bin/dcc-skills"));
}

#[test]
#[ignore = "needs a package index"]
fn a_new_repositorys_crate_builds_from_a_git_url() {
    let (_building, project) = (one_build_at_a_time(), Project::empty());
    project.write("rust/Cargo.lock", fs::read(here("../Cargo.lock")).unwrap());
    let cli = |arguments: &str| run(building(&project, BINARY).args(arguments.split(' '))).ok();
    cli(&format!("init . --host blender --rust --source {}", *URL));
    cli("generate --check");
    cli("check").says("no findings");
    cli("test").says("ok      rust-audit audit.file_size");

    project.write("a.bin", [0; 5]);
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("installed/debug/studio-tools-ops");
    let mut script = project.command(python());
    script.arg("src/studio_tools/skills/rust-audit/scripts/file_size.py");
    script.env("DCC_SKILLS_BIN_STUDIO_TOOLS_OPS", program);
    assert_eq!(run_with(&mut script, r#"{"path": "a.bin"}"#).json()["context"]["bytes"], 5);
}

#[test]
#[ignore = "needs a package index"]
fn each_crate_is_packaged_whole() {
    let (_building, project) = (one_build_at_a_time(), Project::empty());
    git(&project, &["clone", "--quiet", &URL, "."]);
    let mut cargo = building(&project, env!("CARGO"));
    run(cargo.args(["package", "--workspace", "--locked", "--no-verify"])).ok();
    let crates = [
        ("templates/", "dcc-templates"),
        ("codegen/", "dcc-codegen"),
        ("codegen/contract/", "dcc-contract"),
        ("codegen/lint/", "dcc-lint"),
        ("codegen/manifest/", "dcc-manifest"),
        ("ops/assets/", "dcc-assets"),
        ("ops/studio/", "dcc-studio"),
        ("derive/", "dcc-derive"),
        ("ops/", "dcc-ops"),
        ("skills-creator/", "dcc-skills"),
    ];
    let owner = |path: &str| {
        crates.into_iter().filter(|it| path.starts_with(it.0)).max_by_key(|it| it.0.len())
    };
    for (folder, name) in crates {
        let mut cargo = building(&project, env!("CARGO"));
        let listed = run(cargo.args(["package", "--list", "--package", name])).ok().stdout;
        let own = sources().into_iter().filter(|path| owner(path) == Some((folder, name)));
        let own = own.map(|path| path[folder.len()..].to_owned());
        for path in own.chain(["README.md".into()]) {
            assert!(listed.lines().any(|line| line == path), "{name} lacks {path}");
        }
        assert_eq!(project.read(&format!("{folder}LICENSE")), project.read("LICENSE"));
    }
}

#[test]
fn a_shell_completes_commands_and_their_flags() {
    let project = Project::empty();
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        project.cli(&format!("completions {shell}")).ok().says("dcc-skills").says("breaking");
    }
    let typing = r#"
        COMP_WORDS=(dcc-skills init --so) COMP_CWORD=2
        [[ $(complete -p dcc-skills) =~ -F\ ([^ ]+) ]] && "${BASH_REMATCH[1]}" dcc-skills --so init
        echo "${COMPREPLY[*]}""#;
    let script = project.cli("completions bash").ok().stdout + typing;
    assert_eq!(run_with(&mut project.command("bash"), &script).ok().stdout, "--source\n");
}
