//! Seeded meshes, damaged as an engine does by design and as it must not.

use fastrand::Rng;
use glam::{DAffine3, DVec3};

use crate::holder::Holder;
use crate::mesh::{Mesh, Set, narrow, wide};
use crate::scene::{Node, Scene, Y_UP_TO_Z_UP};
use crate::{Asset, Format, Kind};

fn seeds() -> impl Iterator<Item = Rng> {
    let scale = std::env::var("TEST_FUZZ_SCALE").map_or(1, |it| it.parse().unwrap());
    (0..40 * scale).map(Rng::with_seed)
}

/// A rough sheet of bent quads, of any size and anywhere.
fn sheet(rng: &mut Rng) -> Mesh {
    let (side, size) = (rng.u32(3..12), 10_f32.powf(rng.f32() * 4.0 - 2.0));
    let (start, mut mesh, mut uvs) = (rng.f32() * 5.0, Mesh::default(), Vec::new());
    for (x, y) in (0..side * side).map(|at| (at % side, at / side)) {
        mesh.positions
            .push([start + x as f32, y as f32 * 1.3, rng.f32() * 0.4].map(|it| it * size));
        uvs.push([x as f32 / 12.0, y as f32 / 12.0]);
        if x > 0 && y > 0 {
            let at = y * side + x;
            mesh.corners.extend([at - side - 1, at - side, at, at - 1]);
            mesh.end_face(0);
        }
    }
    Mesh { uvs: vec![Set::per_vertex(uvs)], ..mesh }
}

/// Triangulated either way, in another order, with every corner split and a little off.
fn cooked(mesh: &Mesh, rng: &mut Rng) -> Mesh {
    let mut triangles = Vec::new();
    for (face, _) in mesh.spans() {
        let first = rng.usize(0..4);
        triangles
            .extend([[0, 1, 2], [0, 2, 3]].map(|it| it.map(|at| face.start + (first + at) % 4)));
    }
    rng.shuffle(&mut triangles);
    let grain =
        wide(mesh.positions[0]).distance(wide(mesh.positions[mesh.positions.len() - 1])) / 65535.0;
    let (mut cooked, mut uvs) = (Mesh::default(), Vec::new());
    for triangle in triangles {
        for corner in triangle {
            cooked.corners.push(cooked.positions.len() as u32);
            cooked.positions.push(narrow(
                mesh.point(corner) + DVec3::new(rng.f64(), rng.f64(), rng.f64()) * grain,
            ));
            uvs.push(mesh.uvs[0].at(mesh, corner));
        }
        cooked.end_face(0);
    }
    Mesh { uvs: vec![Set::per_vertex(uvs)], ..cooked }
}

fn asset(mesh: Mesh, to_metres: DAffine3, places: &[DAffine3]) -> Asset {
    let mut scene = Scene::new(Holder::of(Format::Glb), to_metres);
    let node = |local: &DAffine3| Node { local: *local, mesh: Some(0), ..Node::named("Sheet") };
    (scene.meshes, scene.nodes) = (vec![mesh], places.iter().map(node).collect());
    Asset::of(scene).unwrap()
}

fn kinds(before: &Asset, after: &Asset) -> Vec<Kind> {
    before.diff(after, "").iter().filter(|it| !it.expected).map(|it| it.kind).collect()
}

#[test]
fn cooking_is_no_difference_and_the_smallest_fault_in_it_is() {
    let alone = |mesh| asset(mesh, DAffine3::IDENTITY, &[DAffine3::IDENTITY]);
    for mut rng in seeds() {
        let mesh = sheet(&mut rng);
        let (sound, before) = (cooked(&mesh, &mut rng), alone(mesh));
        let at = 3 * rng.usize(0..sound.faces.len());
        let with = |fault: &dyn Fn(&mut Mesh)| {
            let mut mesh = sound.clone();
            fault(&mut mesh);
            kinds(&before, &alone(mesh))
        };
        let remove = |it: &mut Mesh| {
            it.corners.drain(at..at + 3);
            it.faces.pop();
        };
        let lift =
            |it: &mut Mesh| it.positions[at][2] += 0.1 * it.point(0).distance(it.point(1)) as f32;
        assert_eq!(with(&|_| {}), []);
        assert_eq!(with(&remove), [Kind::Geometry]);
        assert_eq!(with(&lift), [Kind::Geometry]);
        assert_eq!(with(&|it| it.corners.swap(at, at + 1)), [Kind::Normals]);
        assert_eq!(with(&|it| it.turn_over()), [Kind::Normals]);
        assert_eq!(with(&|it| it.uvs[0].values[at][0] += 0.005), [Kind::Uv]);
    }
}

#[test]
fn copies_of_one_name_are_paired_by_place_in_any_order_axes_and_unit() {
    for mut rng in seeds() {
        let mesh = sheet(&mut rng);
        let place = |at: u32| {
            let at = DVec3::new(f64::from(at), rng.f64(), rng.f64()) * 2000.0;
            DAffine3::from_translation(at) * DAffine3::from_rotation_z(rng.f64())
        };
        let mut places = Vec::from_iter((0..20).map(place));
        let before = asset(mesh.clone(), DAffine3::IDENTITY, &places);
        rng.shuffle(&mut places);
        let to_metres = Y_UP_TO_Z_UP * DAffine3::from_scale(DVec3::splat(0.01));
        let converted =
            |point: &[f32; 3]| narrow(to_metres.inverse().transform_point3(wide(*point)));
        let mesh = Mesh { positions: mesh.positions.iter().map(converted).collect(), ..mesh };
        let after = |change: DAffine3, places: &[DAffine3]| {
            let places = Vec::from_iter(
                places.iter().map(|it| to_metres.inverse() * change * *it * to_metres),
            );
            kinds(&before, &asset(mesh.clone(), to_metres, &places))
        };
        assert_eq!(after(DAffine3::IDENTITY, &places), []);
        assert_eq!(after(DAffine3::IDENTITY, &places[1..]), [Kind::Object]);
        assert_eq!(after(Y_UP_TO_Z_UP, &places), [Kind::Transform]);
        assert_eq!(after(DAffine3::from_scale(DVec3::splat(100.0)), &places), [Kind::Transform]);
    }
}

#[test]
fn each_kind_has_the_name_that_json_gives_it() {
    for name in Kind::NAMES {
        assert_eq!(serde_json::from_value::<Kind>(name.into()).unwrap().name(), name);
    }
}
