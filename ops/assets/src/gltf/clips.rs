//! glTF animations. Each starts at 0 s, and holds its first key until that comes.

use std::array::from_fn;
use std::collections::BTreeMap;

use glam::{DAffine3, DQuat};
use serde_json::Value;

use super::accessor::Accessor;
use super::document::{Document, index, item, listed};
use super::nodes::parts;
use crate::Reading;
use crate::scene::{Clip, Fade, SAMPLES, Scene, Track, moments};

/// `numbers` has each glTF node's number in the scene.
pub(super) fn read(document: &Document, numbers: &[usize], scene: &Scene) -> Reading<Vec<Clip>> {
    let animations = listed(&document.root.animations).iter();
    animations.map(|animation| clip(document, animation, numbers, scene)).collect()
}

fn clip(document: &Document, animation: &Value, numbers: &[usize], scene: &Scene) -> Reading<Clip> {
    let mut clip =
        Clip { name: animation["name"].as_str().unwrap_or_default().into(), ..Clip::default() };
    let mut channels = Vec::new();
    for channel in listed(&animation["channels"]) {
        let sampler = index(&channel["sampler"]).unwrap_or(usize::MAX);
        let sampler =
            Sampler::new(document, item(listed(&animation["samplers"]), sampler, "sampler")?)?;
        clip.seconds = clip.seconds.max(sampler.time(sampler.times.count - 1));
        channels.extend(
            index(&channel["target"]["node"]).map(|node| (node, &channel["target"], sampler)),
        );
    }
    let times = moments(0.0, clip.seconds);
    let mut moved = BTreeMap::new();
    for (node, target, sampler) in channels {
        let stored = parts(item(&document.root.nodes, node, "node")?);
        let path = target["path"].as_str().unwrap_or_default();
        let morphs = scene.nodes[numbers[node]].mesh.map_or(0, |at| scene.meshes[at].morphs.len());
        document.spend(SAMPLES * 32 * (1 + morphs))?;
        if path == "weights" {
            for morph in 0..morphs {
                let weights = sampler.sample::<1>(&times, morph, morphs)?.map(|[it]| it as f32);
                clip.fades.push(Fade { node: numbers[node], morph, weights });
            }
            continue;
        }
        let poses = moved.entry(numbers[node]).or_insert([stored; SAMPLES]).iter_mut();
        match path {
            "scale" => {
                poses.zip(sampler.sample(&times, 0, 1)?).for_each(|(it, new)| it.0 = new.into())
            }
            "rotation" => {
                poses.zip(sampler.sample(&times, 0, 1)?).for_each(|(it, new)| it.1 = turn(new))
            }
            "translation" => {
                poses.zip(sampler.sample(&times, 0, 1)?).for_each(|(it, new)| it.2 = new.into())
            }
            _ => {}
        }
    }
    let local =
        |(scale, turn, place)| DAffine3::from_scale_rotation_translation(scale, turn, place);
    clip.tracks
        .extend(moved.into_iter().map(|(node, poses)| Track { node, locals: poses.map(local) }));
    Ok(clip)
}

fn turn(values: [f64; 4]) -> DQuat {
    DQuat::from_vec4(glam::DVec4::from(values).normalize_or(glam::DVec4::W))
}

struct Sampler<'a> {
    document: &'a Document<'a>,
    times: Accessor<'a, 1>,
    output: usize,
    interpolation: &'a str,
}

impl<'a> Sampler<'a> {
    fn new(document: &'a Document, sampler: &'a Value) -> Reading<Self> {
        let accessor = |key| index(&sampler[key]).ok_or(format!("a sampler has no `{key}`"));
        let times = Accessor::new(document, accessor("input")?)?;
        if times.count == 0 {
            return Err("an animation has no keys".into());
        }
        let interpolation = sampler["interpolation"].as_str().unwrap_or("LINEAR");
        Ok(Self { document, times, output: accessor("output")?, interpolation })
    }

    fn time(&self, key: usize) -> f64 {
        self.times.get(key).ok().map(|[it]| it).filter(|it| it.is_finite()).unwrap_or_default()
    }

    /// Of the `count` values that each key has, the one at `which`.
    fn sample<const N: usize>(
        &self,
        times: &[f64; SAMPLES],
        which: usize,
        count: usize,
    ) -> Reading<[[f64; N]; SAMPLES]> {
        let values = Accessor::<N>::new(self.document, self.output)?;
        let is_cubic = self.interpolation == "CUBICSPLINE";
        // A cubic key has its value between its two tangents.
        let get = |key: usize, part: usize| {
            values.get(if is_cubic { 3 * key + part } else { key } * count + which)
        };
        let mut samples = [[0.0; N]; SAMPLES];
        for (sample, &time) in samples.iter_mut().zip(times) {
            let (mut key, mut next) = (0, self.times.count);
            while next - key > 1 {
                let middle = key.midpoint(next);
                *if self.time(middle) <= time { &mut key } else { &mut next } = middle;
            }
            let next = next.min(self.times.count - 1);
            let span = self.time(next) - self.time(key);
            let t = if span > 0.0 { ((time - self.time(key)) / span).clamp(0.0, 1.0) } else { 0.0 };
            let (a, b) = (get(key, 1)?, get(next, 1)?);
            *sample = match self.interpolation {
                "STEP" => a,
                "CUBICSPLINE" => {
                    let (out, into, u) = (get(key, 2)?, get(next, 0)?, 1.0 - t);
                    let ends =
                        |at: usize| u * u * (1. + 2. * t) * a[at] + t * t * (1. + 2. * u) * b[at];
                    from_fn(|at| ends(at) + span * t * u * (u * out[at] - t * into[at]))
                }
                _ if N == 4 => {
                    let between = turn(from_fn(|at| a[at])).slerp(turn(from_fn(|at| b[at])), t);
                    from_fn(|at| between.to_array()[at])
                }
                _ => from_fn(|at| a[at] + t * (b[at] - a[at])),
            };
        }
        Ok(samples)
    }
}
