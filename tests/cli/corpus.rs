//! Published adapters, as input that we did not write.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use dcc_contract::short_hash;
use serde_json::{Value, json};

use crate::check::against_core::loaded;
use crate::check::findings;
use crate::support::{Project, here, python, run};

/// A folder with each adapter's package in it, downloaded once. Copy it before changing it.
pub fn corpus() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let (pins, cache) =
            (here("fixtures/corpus/requirements.txt"), Path::new(env!("CARGO_TARGET_TMPDIR")));
        let folder =
            cache.join(format!("corpus-{}", short_hash(&fs::read_to_string(&pins).unwrap())));
        if !folder.exists() {
            fs::create_dir_all(cache).unwrap();
            let partial = tempfile::tempdir_in(cache).unwrap();
            let pip =
                "-m pip install --quiet --no-deps --no-compile --only-binary :all: --requirement";
            run(Command::new(python())
                .args(pip.split(' '))
                .arg(pins)
                .arg("--target")
                .arg(partial.path()))
            .ok();
            fs::rename(partial.path(), &folder).unwrap();
        }
        folder
    })
}

fn errors(findings: &[Value]) -> BTreeSet<String> {
    let errors = findings.iter().filter(|finding| finding["severity"] == "error");
    let describe = |error: &Value| {
        assert!(error["line"].is_u64(), "{error}");
        ["rule", "skill", "tool"].map(|key| error[key].as_str().unwrap_or("-")).join(" ")
    };
    errors.map(describe).collect()
}

#[test]
#[ignore = "needs dcc-mcp-core, and pip to download the corpus"]
fn the_errors_are_the_known_defects_and_repairs_lose_nothing() {
    let tree = Project::empty();
    tree.copy_in(corpus());
    let listed = fs::read_to_string(here("fixtures/corpus/errors.txt")).unwrap();
    let mut known: BTreeSet<_> = listed.lines().skip(1).map(String::from).collect();
    assert_eq!(errors(&findings(&tree, "")), known);

    let before = loaded(&tree);
    let is_repaired = |error: &String| {
        ["dropped-file", "merge-key", "stray-comma"].iter().any(|rule| error.starts_with(rule))
    };
    let repaired: Vec<_> = known.extract_if(.., is_repaired).collect();
    assert_eq!(errors(&findings(&tree, "--fix")), known);

    let after = loaded(&tree);
    for (skill, count) in [("unity-project", 19), ("unity-scene", 17)] {
        assert_eq!(before[skill], json!({}));
        assert_eq!(after[skill].as_object().unwrap().len(), count);
    }
    for (skill, tools) in before.as_object().unwrap() {
        for (name, tool) in tools.as_object().unwrap() {
            let was_faulty =
                repaired.iter().any(|error| error.ends_with(&format!(" {skill} {name}")));
            assert_eq!(
                after[skill][name]["input_schema"] != tool["input_schema"],
                was_faulty,
                "{skill} {name}"
            );
        }
    }
}
