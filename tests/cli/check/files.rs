//! Files as people save them, and trees as they grow.

use std::fs;

use super::{SCRIPT, SKILL_MD, add_skill, case, findings, rules_broken};
use crate::support::Project;

const TOOLS: &str = "tools:\n  - name: run\n    description: Größe, 大小.\n";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn line_endings_change_no_finding_and_survive_a_repair() {
    let crlf = |bytes: &[u8]| str::from_utf8(bytes).unwrap().replace('\n', "\r\n");
    for name in ["dropped-files", "misread-keys", "scripts"] {
        let (unix, windows) = (case(name), Project::empty());
        unix.files().iter().for_each(|(path, bytes)| windows.write(path, crlf(bytes)));
        assert_eq!(findings(&windows, ""), findings(&unix, ""));
        assert_eq!(findings(&windows, "--fix"), findings(&unix, "--fix"));
        unix.files().iter().for_each(|(path, bytes)| assert_eq!(windows.read(path), crlf(bytes)));
    }
}

#[test]
fn an_encoding_that_core_or_python_refuses_is_repaired() {
    let tree = Project::empty();
    add_skill(&tree, "a", TOOLS);
    let clean = tree.files();
    tree.write("a/SKILL.md", format!("\u{feff}{SKILL_MD}"));
    tree.write("a/tools.yaml", utf16(TOOLS));
    tree.write("a/scripts/run.py", utf16(SCRIPT));
    assert_eq!(rules_broken(&tree, ""), ["encoding"; 3]);
    assert!(findings(&tree, "--fix").is_empty());
    assert_eq!(tree.files(), clean);
}

#[test]
fn a_long_text_keeps_its_characters_and_their_places() {
    let tree = Project::empty();
    let text = "é大🙂".repeat(2000);
    add_skill(&tree, "a", format!("tools:\n  - {{name: run, description: {text}, colour: a}}\n"));
    let [finding] = &findings(&tree, "")[..] else { panic!("one key is ignored") };
    assert_eq!(finding["column"], "  - {name: run, description: , c".len() + 6000);
}

#[test]
fn a_script_may_have_a_mark_or_name_its_code_page() {
    let tree = Project::empty();
    add_skill(&tree, "a", TOOLS);
    tree.write("a/scripts/run.py", format!("\u{feff}{SCRIPT}"));
    tree.write("a/scripts/_old.py", b"# coding: latin-1\nNAME = '\xe9'\n");
    assert!(findings(&tree, "").is_empty());
    tree.write("a/scripts/_old.py", b"NAME = '\xe9'\n");
    assert_eq!(rules_broken(&tree, "--fix"), ["encoding"]);
}

#[test]
fn what_is_too_large_or_too_deep_is_refused_with_the_limit() {
    let bomb: String =
        (1..40).map(|at| format!("a{at}: &a{at} [*a{0}, *a{0}]\n", at - 1)).collect();
    let yaml = [format!("a0: &a0 x\n{bomb}"), "[".repeat(100_000), "# a\n".repeat(2 << 20)];
    let python = [
        "-".repeat(200_000) + "1",
        "1+".repeat(200_000) + "1",
        "f".to_owned() + &"()".repeat(200_000),
    ];
    let files = yaml
        .map(|it| ("a/tools.yaml", it))
        .into_iter()
        .chain(python.map(|it| ("a/scripts/run.py", it)));
    for (path, text) in files {
        let tree = Project::empty();
        add_skill(&tree, "a", TOOLS);
        tree.write(path, text);
        assert_eq!(rules_broken(&tree, ""), ["limit"]);
    }
}

#[test]
fn functions_that_lead_to_each_other_end_the_search() {
    let tree = Project::empty();
    add_skill(&tree, "a", TOOLS);
    for script in
        ["def main(**kw):\n    return main(**kw)", "main = a\na = main()", "from run import main"]
    {
        tree.write("a/scripts/run.py", format!("{script}\nrun_main(main)\n"));
        assert!(findings(&tree, "").is_empty());
    }
}

#[test]
fn environments_and_hidden_folders_are_passed_over_unless_named() {
    let tree = Project::empty();
    add_skill(&tree, "a", TOOLS);
    tree.write("env/pyvenv.cfg", "");
    for folder in ["env/lib/b", "node_modules/b", ".git/b"] {
        tree.write(&format!("{folder}/SKILL.md"), "Nothing.");
    }
    assert!(findings(&tree, "").is_empty());
    assert_eq!(rules_broken(&tree, "env"), ["frontmatter-start"]);
    fs::remove_file(tree.path("a/SKILL.md")).unwrap();
    assert_eq!(rules_broken(&tree, ""), ["missing-file"]);
}

#[cfg(unix)]
#[test]
fn links_are_checked_once_and_a_repair_keeps_them_and_the_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let tree = Project::empty();
    add_skill(&tree, "a", format!("{TOOLS}    affinity: Main\n"));
    fs::rename(tree.path("a/tools.yaml"), tree.path("real.yaml")).unwrap();
    for (target, link) in
        [("../real.yaml", "a/tools.yaml"), ("..", "a/up"), ("loop", "loop"), ("a", "b")]
    {
        symlink(target, tree.path(link)).unwrap();
    }
    let set_mode =
        |mode| fs::set_permissions(tree.path("real.yaml"), fs::Permissions::from_mode(mode));
    assert_eq!(rules_broken(&tree, ""), ["dropped-file"]);

    set_mode(0o440).unwrap();
    tree.cli("check --fix").exits(2).says("cannot fix a/tools.yaml: it is read-only");
    set_mode(0o640).unwrap();
    tree.cli("check --fix").ok().says("fixed  a/tools.yaml (1 finding)");
    assert!(tree.path("a/tools.yaml").is_symlink());
    assert_eq!(tree.path("real.yaml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_folder_where_a_file_belongs_is_unreadable() {
    let project = Project::props();
    fs::remove_file(project.path("generated/rust/mod.rs")).unwrap();
    fs::create_dir(project.path("generated/rust/mod.rs")).unwrap();
    assert_eq!(rules_broken(&project, ""), ["unreadable"]);
}
