//! Limits that a studio sets on an asset.

use std::collections::BTreeSet;

use crate::picture::Content;
use crate::scene::Role;
use crate::text::shown;
use crate::{Asset, Difference, Kind};

impl Asset {
    /// What `over_budget` can limit. `size` is the longest side in metres.
    pub const BUDGETS: [&str; 6] =
        ["triangles", "materials", "bones", "influences", "texture_size", "size"];

    /// What goes past a limit. Its subject is the budget's name.
    pub fn over_budget(&self, name: &str, limit: f64) -> Vec<Difference> {
        let (inventory, scene) = (&self.inventory, &self.inventory.scene);
        let placed =
            || scene.nodes.iter().filter_map(|node| Some((node, &scene.meshes[node.mesh?])));
        let of_all = |count: usize| vec![(count as f64, format!("it has {count} {name}"))];
        let measures = match name {
            "triangles" => of_all(inventory.triangles as usize),
            "materials" => {
                let used = placed()
                    .flat_map(|(node, sums)| sums.slots.keys().filter_map(|it| node.material(*it)));
                of_all(BTreeSet::from_iter(used).len())
            }
            "bones" => of_all(scene.nodes.iter().filter(|node| node.role == Role::Bone).count()),
            "influences" => Vec::from_iter(placed().map(|(node, sums)| {
                (
                    sums.influences as f64,
                    format!("a vertex of {} has {} bones", shown(&node.name), sums.influences),
                )
            })),
            "texture_size" => Vec::from_iter(scene.pictures.iter().filter_map(|picture| {
                let Content::Read(coarse) = &picture.content else { return None };
                let [width, height] = coarse.size;
                Some((
                    width.max(height).into(),
                    format!("texture {} is {width} x {height} px", shown(&picture.name)),
                ))
            })),
            _ => Vec::from_iter(inventory.bounds.map(|[min, max]| {
                let side = ((max - min).max_element() * 1e4).round() / 1e4;
                (side, format!("it is {side} m long"))
            })),
        };
        let over = measures.into_iter().filter(|(value, _)| *value > limit);
        let messages =
            BTreeSet::from_iter(over.map(|(_, what)| format!("{what}, and the budget is {limit}")));
        let difference = |message| Difference {
            kind: Kind::Budget,
            subject: name.into(),
            message,
            expected: false,
        };
        messages.into_iter().map(difference).collect()
    }
}
