//! Generated skills in the real dcc-mcp-core, its adapters' runners, and Blender.

use std::process::Command;

use crate::support::{Project, here, python, run};

fn filled_project(affinity: &str) -> Project {
    let project = Project::sample(&["props", "awkward", "common"]);
    for host in ["blender", "maya"] {
        let scripts = format!("skills/{host}-props/scripts");
        project.write(&format!("{scripts}/_helper.py"), format!("HOST = '{host}'\n"));
        let body = "from _helper import HOST\nprint('noise')\nreturn {'count': count, 'props': [{'name': HOST, 'location': [0, 0, size]}]}";
        project.fill(&format!("{scripts}/scatter.py"), body);
    }
    let envelope = "from dcc_mcp_core import skill_success\nreturn skill_success('Wrote it.', prompt='Open it.', verified=True, bytes=3)";
    project.fill("skills/blender-props/scripts/write_report.py", envelope);
    project.fill(
        "skills/blender-awkward/scripts/select_.py",
        "from dcc_mcp_core import SceneStats\nreturn SceneStats(1, 8, True)",
    );
    project.fill(
        "skills/blender-awkward/scripts/match.py",
        "return {'type': type, 'from': from_, 'self': self, 'message': message}",
    );
    // Without a host's thread, core loads only the tools that do not ask for it.
    for manifest in ["ops/props.yaml", "ops/awkward.yaml"] {
        let text = project.read(manifest).replace("    affinity: any\n", "");
        project.write(
            manifest,
            text.replace("    effect:", &format!("    affinity: {affinity}\n    effect:")),
        );
    }
    project.cli("new blender-fbx-verifier").ok();
    project
}

fn check(what: &str) {
    let project = filled_project(if what == "subprocess" { "any" } else { "main" });
    run(project.command(python()).arg(here("cli/scripts/check_core.py")).arg(what))
        .ok()
        .says(&format!("{what} passed"));
}

#[test]
#[ignore = "needs dcc-mcp-core and skills-ref"]
fn core_and_agent_skills_read_every_skill_whole() {
    check("parsing");
}

#[test]
#[ignore = "needs dcc-mcp-core and the mcp client"]
fn core_runs_skills_as_subprocesses() {
    check("subprocess");
}

#[test]
#[ignore = "needs dcc-mcp-core and the mcp client"]
fn core_runs_skills_in_process() {
    check("in_process");
}

#[test]
#[ignore = "needs dcc-mcp-core, dcc-mcp-maya and dcc-mcp-3dsmax"]
fn the_maya_and_3ds_max_adapters_runners_run_skills() {
    check("runners");
}

#[test]
#[ignore = "needs Blender, dcc-mcp-core and the mcp client"]
fn the_new_verifier_answers_over_mcp_from_inside_blender() {
    let project = Project::empty();
    project.cli("new blender-fbx-verifier").ok();
    let python =
        run(project.command(python()).args(["-c", "import sys; print(sys.executable, end='')"]))
            .ok()
            .stdout;
    run(project.blender("hosts/blender/check_verifier.py").arg(python))
        .ok()
        .says("verifier checks passed");
}

fn check_counting(blender: fn(&Project, &str) -> Command) {
    let (project, catalog) = (Project::empty(), Project::catalog());
    run(blender(&project, "hosts/blender/export_samples.py").arg(&project.root)).ok();
    run(blender(&project, "hosts/blender/check_counting.py")
        .arg(catalog.path("lib"))
        .arg(&project.root))
    .ok()
    .says("counting checks passed");
}

#[test]
#[ignore = "needs Blender"]
fn blender_counts_every_format_alike() {
    check_counting(Project::blender);
}

#[test]
#[ignore = "needs the bpy module"]
fn the_bpy_module_counts_every_format_alike() {
    check_counting(Project::bpy);
}
