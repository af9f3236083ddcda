//! UsdSkel: a skeleton's joints, and what its animation does to them and to blend shapes.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DQuat};

use super::values::At;
use crate::mesh::wide;
use crate::scene::{Joint, Node, Role, SAMPLES, Track};

pub(super) struct Skeleton {
    /// The node of its first joint. The others follow.
    first: usize,
    /// Each joint's number, by its path.
    numbers: HashMap<String, usize>,
    rests: Vec<DAffine3>,
    binds: Vec<DAffine3>,
    animation: Option<At>,
}

impl Skeleton {
    /// Adds its joints under the node `holder`.
    pub fn add(at: &At, holder: usize, nodes: &mut Vec<Node>) -> Self {
        let (paths, mut rests) = (at.words("joints"), at.matrices("restTransforms"));
        rests.resize(paths.len(), DAffine3::IDENTITY);
        let (numbers, animation) =
            (paths.iter().cloned().zip(0..).collect(), at.inherited("skel:animationSource"));
        let skeleton = Self {
            first: nodes.len(),
            numbers,
            rests,
            binds: at.matrices("bindTransforms"),
            animation,
        };
        // Blend shapes need a skeleton, so Blender makes this one for a mesh that has none.
        let role = if paths == ["joint1"] && skeleton.binds == [DAffine3::IDENTITY] {
            Role::Helper
        } else {
            Role::Bone
        };
        for (number, (path, local)) in paths.iter().zip(skeleton.pose(at.time)).enumerate() {
            let above =
                path.rmatch_indices('/').find_map(|(end, _)| skeleton.numbers.get(&path[..end]));
            let parent =
                Some(above.filter(|it| **it < number).map_or(holder, |it| skeleton.first + it));
            nodes.push(Node {
                parent,
                local,
                role: role.clone(),
                ..Node::named(path.rsplit('/').next().unwrap_or(path))
            });
        }
        skeleton
    }

    fn pose(&self, time: f64) -> Vec<DAffine3> {
        let mut pose = self.rests.clone();
        let Some(at) = self.animation.as_ref().map(|it| At { time, ..it.clone() }) else {
            return pose;
        };
        let parts = at
            .tuples("translations")
            .into_iter()
            .zip(at.tuples::<4>("rotations"))
            .zip(at.tuples("scales"));
        for (path, ((place, turn), scale)) in at.words("joints").iter().zip(parts) {
            let turn = DQuat::from_array(turn.map(f64::from)).normalize();
            let local = DAffine3::from_scale_rotation_translation(wide(scale), turn, wide(place));
            self.numbers.get(path).into_iter().for_each(|number| pose[*number] = local);
        }
        pose
    }

    pub fn tracks(&self, times: &[f64; SAMPLES]) -> impl Iterator<Item = Track> {
        let poses = times.map(|time| self.pose(time));
        (0..self.rests.len()).map(move |it| Track {
            node: self.first + it,
            locals: poses.each_ref().map(|pose| pose[it]),
        })
    }

    /// In the order in which a mesh numbers them.
    pub fn joints(&self, mesh: &At) -> Arc<[Joint]> {
        let to_bind = mesh.matrices("primvars:skel:geomBindTransform").pop().unwrap_or_default();
        let own = Vec::from_iter(
            mesh.words("skel:joints").iter().map_while(|it| self.numbers.get(it).copied()),
        );
        let numbers = if own.is_empty() { (0..self.rests.len()).collect() } else { own };
        let joint = |number: usize| {
            Some(Joint {
                node: self.first + number,
                bind: self.binds.get(number)?.inverse() * to_bind,
            })
        };
        numbers.into_iter().map_while(joint).collect()
    }
}

/// Of each of a mesh's blend shapes.
pub(super) fn weights(skeleton: &Skeleton, mesh: &At) -> Vec<f32> {
    let animation = skeleton.animation.iter().map(|it| At { time: mesh.time, ..it.clone() });
    let given: HashMap<_, _> = animation
        .flat_map(|it| it.words("blendShapes").into_iter().zip(it.numbers("blendShapeWeights")))
        .collect();
    mesh.words("skel:blendShapes")
        .iter()
        .map(|name| given.get(name).copied().unwrap_or_default() as f32)
        .collect()
}
