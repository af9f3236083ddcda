//! `dcc-skills verify` on many assets, `diff` and inventories, with no application.

use serde_json::{Value, json};

use crate::support::{BINARY, Project, run};

const TRIANGLE: &str = "mtllib shared.mtl\no Fin\nv 0 0 0\nv 2 0 0\nv 0 1 0\nusemtl Red\nf 1 2 3\n";
const GATE: &str = "verify --verifier files --json --asset";

fn studio(count: usize) -> Project {
    let project = Project::empty();
    (0..count).for_each(|at| project.write(&format!("art/props/{at}.obj"), TRIANGLE));
    project.write("art/props/shared.mtl", "newmtl Red\nKd 1 0 0\n");
    project.write("art/notes.txt", "no asset");
    project.write("art/.trash/old.obj", "");
    project
}

fn column(report: &Value, key: &str) -> Vec<Value> {
    report["round_trips"].as_array().unwrap().iter().map(|case| case[key].clone()).collect()
}

#[test]
fn folders_patterns_and_shards_give_each_asset_once() {
    let project = studio(7);
    project.write("art/b [1].stl", "solid\nendsolid\n");
    let assets =
        |arguments: &str| column(&project.cli(&format!("{GATE} {arguments}")).ok().json(), "asset");
    let whole = assets("art");
    assert_eq!(whole.len(), 8);
    assert_eq!(assets("art/**/*.obj --asset ./art/props --asset art/*.stl"), whole);
    assert_eq!(assets("art --format stl"), [json!("art/b [1].stl")]);
    let mut shards =
        Vec::from_iter((1..=9).flat_map(|at| assets(&format!("art --shard {at}/9 --jobs 3"))));
    shards.sort_by_key(Value::to_string);
    assert_eq!(shards, whole);
    project.cli(&format!("{GATE} art/*.fbx")).exits(2).says("there is no asset");
    project.cli(&format!("{GATE} art --shard 0/2")).exits(2).says("from 1/N");
}

#[test]
fn a_faulty_asset_fails_alone_with_its_cause() {
    let project = studio(2);
    project.write("art/empty.glb", "");
    project.write("art/a,b.fbx", "version https://git-lfs.github.com/spec/v1\n");
    project
        .cli("verify --verifier files --asset art --annotate --junit junit.xml")
        .exits(1)
        .says("the file is empty")
        .says("git lfs pull")
        .says("::error file=art/a%2Cb.fbx,")
        .says("error  2")
        .says("2 passed, 2 failed");
    assert_eq!(project.read("junit.xml").matches("<testcase").count(), 4);
}

#[test]
fn budgets_and_allowances_come_from_flags_and_from_the_declaration() {
    let project = studio(1);
    let declared =
        "  a: {verifier: files, asset: [art], budgets: {size: 1.5, triangles: 1}, strict: true}";
    project.write("dcc-skills.yaml", format!("version: 1\nname: case\nround_trips:\n{declared}"));
    project.cli("verify").exits(1).says("budget: it is 2 m long, and the budget is 1.5");
    project.cli("verify --budget size=2").ok();
    project
        .cli("verify --budget materials=0 --allow budget:size")
        .exits(1)
        .says("it has 1 materials");
    project.cli("verify --allow budget").ok();
    project.cli("verify --budget triangle=1").exits(2).says("`triangles`");
    project.cli("verify --allow objects").exits(2).says("`object`");
}

#[test]
fn a_result_is_reused_only_while_all_that_it_rests_on_is_the_same() {
    let project = studio(2);
    let cached =
        |flags: &str| column(&project.cli(&format!("{GATE} art {flags}")).json(), "cached");
    assert_eq!(cached(""), [false, false]);
    assert_eq!(cached(""), [true, true]);
    assert_eq!(cached("--no-cache"), [false, false]);
    assert_eq!(cached("--tolerance 0"), [false, false]);
    project.write("art/props/1.obj", TRIANGLE.replace('2', "3"));
    assert_eq!(cached(""), [true, false]);
    project.write("art/props/shared.mtl", "newmtl Red\nmap_Kd red.exr\n");
    assert_eq!(cached(""), [false, false]);
    project.cli(&format!("{GATE} art")).exits(1).says("red.exr is missing");
    project.write("art/props/red.exr", "v/1\x01");
    project.cli(&format!("{GATE} art")).ok();
}

#[test]
fn runs_at_once_share_the_cache() {
    let project = studio(60);
    let gate = || column(&project.cli(&format!("{GATE} art")).ok().json(), "cached");
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(gate))));
    assert_eq!(gate(), [true; 60]);
}

#[test]
fn diff_has_three_exit_codes_and_takes_a_stored_inventory() {
    let project = studio(1);
    project.write("art/props/moved.obj", TRIANGLE.replace("v 0 1 0", "v 0 1.2 0.3"));
    project.write(
        "kept.json",
        project.cli("inspect --inventory --json art/props/0.obj").ok().json().to_string(),
    );
    project.cli("diff kept.json art/props/0.obj").ok().says("the same");
    project.cli("diff kept.json art/props/moved.obj").exits(1);
    let found = project.cli("diff --json art/props/0.obj art/props/moved.obj").exits(1).json();
    let message = "Fin changed shape: 1 vertex moved, by up to 0.361 m";
    let difference =
        json!({"kind": "geometry", "subject": "Fin", "message": message, "expected": false});
    assert_eq!(found, json!({"differences": [difference]}));
    let params = json!({"before": "art/props/0.obj", "after": "art/props/moved.obj"}).to_string();
    let called = run(project.command(BINARY).args([
        "call",
        "--host",
        "files",
        "asset.diff",
        "--json",
        "--params",
        &params,
    ]));
    assert_eq!(called.ok().json()["differences"], found["differences"]);
    project.cli("diff kept.json art/notes.txt").exits(2).says("cannot tell the format");
    project.write("other.json", "{}");
    project.cli("diff kept.json other.json").exits(2).says("inspect --inventory --json");
}

#[test]
fn git_shows_what_changed_in_an_asset() {
    let project = studio(1);
    project.write(".gitattributes", "*.obj diff=asset\n");
    let textconv = format!("diff.asset.textconv='{BINARY}' inspect --inventory");
    let git =
        |arguments: &[&str]| run(project.command("git").args(["-c", &textconv]).args(arguments));
    git(&["init", "--quiet"]).ok();
    git(&["add", "art/props/0.obj"]).ok();
    project.write("art/props/0.obj", TRIANGLE.replace("Fin", "Tail"));
    git(&["diff"]).ok().says("-mesh Fin").says("+mesh Tail");
}
