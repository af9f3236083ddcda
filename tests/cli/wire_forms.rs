//! `SceneStats` and the capture response, in Rust and in Python, against dcc-mcp-core's own.

use base64::Engine;
use dcc_ops::SceneStats;
use dcc_ops::capture::{Frame, ReturnMode, Target};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Project, here, python, run_with};

fn stats_case(rng: &mut Rng) -> Value {
    let vertices = rng.choice([0, 1, 20, 100, 482, 1_000_000]).unwrap();
    let mut produced = SceneStats::new(rng.u64(..3), vertices, rng.bool());
    produced.extra.insert("note".into(), rng.u8(..).into());
    // Mostly at the edge of 5%, where a bound that is not inclusive would show.
    let drift = rng.choice([0, 1, vertices / 20, vertices / 20 + 1, vertices / 10]).unwrap();
    let drifted = if rng.bool() { vertices + drift } else { vertices.saturating_sub(drift) };
    let observed = SceneStats::new(
        produced.object_count + u64::from(rng.u8(..8) == 0),
        drifted,
        produced.has_mesh != (rng.u8(..8) == 0),
    );
    let tolerance = rng.choice([0.05, 0.05, 0.05, 0.0, 0.1, 1.0, -0.01]).unwrap();
    json!({"produced": produced, "observed": observed, "tolerance": tolerance, "rust": produced.matches(&observed, tolerance).ok()})
}

fn capture_case(rng: &mut Rng) -> Value {
    let image: Vec<u8> = (0..rng.usize(..40)).map(|_| rng.u8(..)).collect();
    let size = [rng.choice([0, 8, 640, 640]).unwrap(), 480];
    let (format, backend) = (
        rng.choice(["png", ".PNG ", "jpeg", "png", " "]).unwrap(),
        rng.choice(["gl", " gl ", "gl", "gl", ""]).unwrap(),
    );
    let crop = Target::Crop([1, 2, rng.u32(..4), 4]);
    let target =
        rng.choice([Target::DccWindow, Target::ActiveViewport, Target::SceneViewer, crop]).unwrap();
    let mode = rng.choice([ReturnMode::ArtifactOnly, ReturnMode::Image, ReturnMode::Both]).unwrap();
    let own = Frame::new(&image, [1, 1], "png", "gl").respond(mode, None).unwrap().metadata.sha256;
    let hash = rng
        .choice([
            None,
            None,
            Some(format!(" SHA256:{}", own.to_uppercase())),
            Some(own),
            Some("0".repeat(64)),
            Some("abc".into()),
        ])
        .unwrap();
    let rust = Frame::new(&image, size, format, backend)
        .target(target)
        .respond(mode, hash.as_deref())
        .ok();
    json!({
        "image": base64::prelude::BASE64_STANDARD.encode(&image),
        "target": target,
        "options": {"width": size[0], "height": size[1], "format": format, "backend": backend, "return_mode": mode, "unchanged_if_hash": hash},
        "rust": rust,
    })
}

#[test]
#[ignore = "needs dcc-mcp-core"]
fn both_give_cores_verdicts_and_cores_json() {
    let mut rng = Rng::with_seed(4);
    let stats: Value = (0..3000).map(|_| stats_case(&mut rng)).collect();
    let captures: Value = (0..3000).map(|_| capture_case(&mut rng)).collect();
    let project = Project::props();
    let mut command = project.command(python());
    command
        .arg(here("cli/scripts/compare_wire_forms.py"))
        .env("PYTHONPATH", project.path("skills/maya-props/scripts"));
    run_with(&mut command, &json!({"stats": stats, "captures": captures}).to_string())
        .ok()
        .says("6000 agree");
}

#[test]
fn the_vertex_bound_is_inclusive_and_zero_demands_zero() {
    let matches = |produced, observed| {
        SceneStats::new(1, produced, true)
            .matches(&SceneStats::new(1, observed, true), 0.05)
            .unwrap()
    };
    assert_eq!(
        [matches(100, 105), matches(100, 95), matches(100, 106), matches(0, 0), matches(0, 1)],
        [true, true, false, true, false]
    );
}

#[test]
fn a_crop_has_to_lie_inside_the_frame() {
    let respond = |crop| {
        Frame::new(b"x", [10, 10], "png", "gl")
            .target(Target::Crop(crop))
            .respond(ReturnMode::Both, None)
            .is_ok()
    };
    assert_eq!(
        [[0, 0, 10, 10], [1, 0, 10, 10], [0, u32::MAX, 1, 2]].map(respond),
        [true, false, false]
    );
}
