//! An FBX file's takes, with their layers blended by ufbx.

use std::collections::BTreeMap;

use super::{local, mesh};
use crate::Reading;
use crate::scene::{Clip, Fade, Node, SAMPLES, Track, moments};

/// ufbx evaluates the whole scene for each pose.
const MAX_TAKES_BY_ELEMENTS: usize = 10_000_000;

pub(super) fn read(file: &ufbx::Scene, nodes: &[Node]) -> Reading<Vec<Clip>> {
    // Maya writes a take whether or not anything is keyed.
    let is_keyed = |take: &&ufbx::AnimStack| take.layers.iter().any(|it| !it.anim_props.is_empty());
    let takes = Vec::from_iter((&file.anim_stacks).into_iter().filter(is_keyed));
    if takes.len() * file.elements.len() > MAX_TAKES_BY_ELEMENTS {
        return Err(format!("its takes times its elements are over {MAX_TAKES_BY_ELEMENTS}"));
    }
    takes.into_iter().map(|take| clip(file, take, nodes)).collect()
}

fn clip(file: &ufbx::Scene, take: &ufbx::AnimStack, nodes: &[Node]) -> Reading<Clip> {
    let (mut tracks, mut fades) = (BTreeMap::new(), BTreeMap::new());
    for (sample, time) in moments(take.time_begin, take.time_end).into_iter().enumerate() {
        let posed = ufbx::evaluate_scene(file, &take.anim, time, Default::default())
            .map_err(|error| format!("a take is corrupt (ufbx: {})", &*error.description))?;
        for (index, (node, stored)) in posed.nodes.iter().zip(nodes).enumerate() {
            let local = local(node);
            if local != stored.local {
                tracks.entry(index).or_insert([stored.local; SAMPLES])[sample] = local;
            }
            for (morph, channel) in node.mesh.iter().flat_map(|it| mesh::channels(it)).enumerate() {
                let (weight, stored) = (channel.weight as f32, stored.weight(morph));
                if weight != stored {
                    fades.entry((index, morph)).or_insert([stored; SAMPLES])[sample] = weight;
                }
            }
        }
    }
    let fades = fades.into_iter().map(|((node, morph), weights)| Fade { node, morph, weights });
    Ok(Clip {
        name: take.element.name.to_string(),
        seconds: take.time_end - take.time_begin,
        tracks: tracks.into_iter().map(|(node, locals)| Track { node, locals }).collect(),
        fades: fades.collect(),
    })
}
