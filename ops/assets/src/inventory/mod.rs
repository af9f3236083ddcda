//! An asset's summary: its scene, with sums in place of each mesh.

mod sums;
mod text;

use glam::DVec3;
use serde::{Deserialize, Serialize};

pub use self::sums::{Patch, SetSums, Sums};
use crate::Reading;
use crate::scene::Scene;
use crate::tally::Totals;

const VERSION: u64 = 1;

/// What an asset holds. It displays as stable text, and serializes as the JSON that `diff` reads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inventory {
    /// The version of this format.
    inventory: u64,
    pub(crate) vertices: u64,
    pub(crate) triangles: u64,
    /// The least and the greatest corner, in metres with Z up.
    pub(crate) bounds: Option<[DVec3; 2]>,
    pub(crate) scene: Scene<Sums>,
}

impl Inventory {
    pub(crate) fn of(scene: &Scene) -> Reading<Self> {
        let (mut welds, mut sums) = (Vec::new(), Vec::new());
        let totals = std::thread::scope(|scope| {
            scope.spawn(|| sums.extend(scene.meshes.iter().map(Sums::of_faces)));
            Totals::of(scene, |welded| welds.push(welded))
        })?;
        for ((sums, mesh), welded) in sums.iter_mut().zip(&scene.meshes).zip(welds) {
            sums.add_points(mesh, &welded);
        }
        let Totals { vertices, triangles, bounds, .. } = totals;
        let bounds = (vertices > 0).then_some([bounds.min, bounds.max]);
        Ok(Self { inventory: VERSION, vertices, triangles, bounds, scene: scene.with_meshes(sums) })
    }

    pub(crate) fn parse(json: &[u8]) -> Reading<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            inventory: Option<u64>,
        }
        let not_json = |error| format!("it is cut off or corrupt: {error}");
        match serde_json::from_slice::<Versioned>(json).map_err(not_json)?.inventory {
            Some(VERSION) => {}
            Some(other) => return Err(format!("its version, {other}, needs a newer dcc-skills")),
            None => return Err("it is not what `inspect --inventory --json` prints".into()),
        }
        let stored: Self = serde_json::from_slice(json).map_err(not_json)?;
        stored.scene.check().map(|()| stored)
    }
}
