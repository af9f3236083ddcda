//! `dcc-skills new`.

use crate::support::Project;

#[test]
fn a_verifier_comes_finished() {
    let project = Project::empty();
    project.cli("new blender-fbx-verifier").ok().says("Next:").says("dcc-skills test");
    project.cli("generate --check").ok();
    project.cli("test --strict").ok().says("0 failed").says("0 unfilled stubs");
    project.cli("catalog --host blender").ok().says("fbx_verifier.import_and_inspect");
}

#[test]
fn any_other_name_gives_a_manifest_that_points_editors_at_its_schema() {
    let project = Project::empty();
    project.cli("new set-dressing --host maya --host Houdini").ok().says("ops/set_dressing.yaml");
    for (file, folder, of) in
        [("ops/set_dressing.yaml", "ops/", "manifest"), ("dcc-skills.yaml", "", "project")]
    {
        let text = project.read(file);
        let link =
            text.lines().next().unwrap().strip_prefix("# yaml-language-server: $schema=").unwrap();
        let mut linked: serde_json::Value =
            serde_json::from_str(&project.read(&format!("{folder}{link}"))).unwrap();
        linked.as_object_mut().unwrap().shift_remove("_generated");
        assert_eq!(linked, project.cli(&format!("schema {of}")).ok().json());
        jsonschema::validate(&linked, &serde_yaml::from_str(&text).unwrap()).unwrap();
    }
    project.cli("test").ok().says("houdini-set-dressing").says("2 unfilled stubs");
}

#[test]
fn a_project_starts_beside_the_skills_that_a_repository_has() {
    let project = Project::empty();
    project.write("src/adapter/skills/maya-old/SKILL.md", "---\nname: maya-old\n---\n");
    project.cli("new maya-rigs").ok();
    assert!(project.path("src/adapter/skills/maya-rigs/scripts/count_objects.py").exists());
}

#[test]
fn a_name_that_cannot_be_used_changes_nothing() {
    let project = Project::props();
    let before = project.files();
    project.cli("new props").exits(2).says("exists already");
    project.cli("new ../up").exits(2).says("cannot be a skill's name");
    project.cli("new gimp-fbx-verifier").exits(2).says("psd");
    project.cli("new rigs --host mya").exits(2).says("did you mean `maya`?");
    project.cli("new a-name-that-is-too-long-for-any-client").exits(1).says("tool_name");
    assert_eq!(project.files(), before);
}
