//! Clips: which there are, how long each is, and the poses along it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foldhash::HashMap;
use glam::{DAffine3, DVec3};

use super::align::Aligned;
use super::pairs::{Pairs, by_name};
use super::report::{Finding, Kind, fate, label, short};
use super::{Side, holders, stretch_of};
use crate::holder::Feature;
use crate::inventory::Sums;
use crate::scene::{Clip, Role, SAMPLES, Scene};

/// Exporters differ by a frame on where a clip starts.
const SECONDS: f64 = 0.051;
/// Of the size of what moves. It covers an engine that resamples a clip and thins its keys.
const POSE: f64 = 0.03;
const WEIGHT: f64 = 0.03;

pub struct Paired<'a> {
    pub both: Vec<[&'a Clip; 2]>,
    single: [Vec<&'a Clip>; 2],
}

/// Whether one has a timeline where the other has clips, so that neither says what the other should.
fn are_unlike(scenes: [&Scene<Sums>; 2]) -> bool {
    scenes[0].holder.lacks(Feature::NamedClips) != scenes[1].holder.lacks(Feature::NamedClips)
}

pub fn pair(scenes: [&Scene<Sums>; 2]) -> Paired<'_> {
    if are_unlike(scenes) {
        return Paired { both: Vec::new(), single: scenes.map(|it| it.clips.iter().collect()) };
    }
    let (mut both, mut left) =
        by_name(scenes.map(|scene| scene.clips.iter().map(|it| plain(&it.name)).collect()));
    // Blender adds the object's name to the action's, and a lone take is named after anything.
    let is_alone = scenes.iter().all(|scene| scene.clips.len() == 1);
    let [first, second] = &mut left;
    first.retain(|&a| {
        let is_like = |b: &usize| {
            let names = [plain(&scenes[0].clips[a].name), plain(&scenes[1].clips[*b].name)];
            (0..2).any(|at| {
                names[at].strip_prefix(names[1 - at]).is_some_and(|rest| rest.starts_with('_'))
            })
        };
        let found = second.iter().take(1000).position(|b| is_alone || is_like(b));
        both.extend(found.map(|at| [a, second.remove(at)]));
        found.is_none()
    });
    Paired {
        both: both.into_iter().map(|[a, b]| [&scenes[0].clips[a], &scenes[1].clips[b]]).collect(),
        single: [0, 1].map(|side| left[side].iter().map(|at| &scenes[side].clips[*at]).collect()),
    }
}

/// Without a take's prefix, or the word by which Godot knows a loop.
fn plain(name: &str) -> &str {
    let name = name.rsplit('|').next().unwrap_or(name);
    let is_loop = |word: &str| ["loop", "cycle"].iter().any(|it| word.eq_ignore_ascii_case(it));
    name.rsplit_once(['-', '_']).filter(|(_, word)| is_loop(word)).map_or(name, |(rest, _)| rest)
}

impl Paired<'_> {
    /// For each node of the first side, whether a clip moves it that one side lacks or has cut.
    pub fn unsure_nodes(&self, sides: &[Side; 2], pairs: &Pairs) -> Vec<bool> {
        let mut unsure = vec![false; sides[0].worlds.len()];
        for (side, clips) in self.single.iter().enumerate() {
            let cut = self.both.iter().filter(|[a, b]| (a.seconds - b.seconds).abs() > SECONDS);
            let moved = clips.iter().chain(cut.map(|pair| &pair[side])).flat_map(|clip| {
                clip.tracks.iter().map(|it| it.node).chain(clip.fades.iter().map(|it| it.node))
            });
            moved
                .filter_map(|at| if side == 0 { Some(at) } else { pairs.0[1][at] })
                .for_each(|at| unsure[at] = true);
        }
        for (at, node) in sides[0].scene.nodes.iter().enumerate() {
            unsure[at] |= node.parent.is_some_and(|parent| unsure[parent]);
        }
        unsure
    }
}

/// `changes` has what each node of the first side went through while standing still.
pub fn compare(
    sides: &[Side; 2],
    pairs: &Pairs,
    aligned: &Aligned,
    clips: &Paired,
    changes: &[DAffine3],
    out: &mut Vec<Finding>,
) {
    let finding = |clip: &Clip, what: &str| {
        let name = if clip.name.is_empty() { String::new() } else { label(&clip.name, 0) + " " };
        Finding::new(
            Kind::Clip,
            &clip.name,
            format!("clip {name}({:?} s) {what}", short(clip.seconds)),
        )
    };
    for (side, single) in clips.single.iter().enumerate() {
        let moving = single.iter().filter(|clip| !clip.is_still());
        let needs = if are_unlike(sides.each_ref().map(|it| it.scene)) {
            Feature::NamedClips
        } else {
            Feature::Clips
        };
        out.extend(moving.map(|clip| {
            finding(clip, fate(side))
                .needs(Feature::Clips, holders(sides))
                .needs(needs, holders(sides))
        }));
    }
    let (arms, children) = (arms(&sides[0]), sides.each_ref().map(|side| listed_below(side)));
    for &both @ [before, after] in &clips.both {
        let gap = (before.seconds - after.seconds).abs();
        if gap > SECONDS && !(before.is_still() && after.is_still()) {
            let what = format!("became {:?} s long", short(after.seconds));
            out.push(finding(before, &what).detail("check the frame rate and the range"));
            continue;
        }
        let slack = ((gap + 1.0 / 24.0) / before.seconds * (SAMPLES - 1) as f64)
            .round()
            .min(SAMPLES as f64) as usize;
        let mut players = [0, 1].map(|side| Player::new(sides[side].scene, both[side]));
        let moved = (0..2).flat_map(|side| {
            let below = both[side]
                .tracks
                .iter()
                .flat_map(|it| children[side].get(&it.node).cloned().unwrap_or(vec![it.node]))
                .collect::<Vec<_>>();
            below
                .into_iter()
                .filter_map(move |at| if side == 0 { Some(at) } else { pairs.0[1][at] })
        });
        let moved =
            BTreeSet::from_iter(moved).into_iter().filter_map(|a| Some([a, pairs.0[0][a]?]));
        let wrong = moved.filter(|[a, _]| !sides[0].is_skinned(*a)).find_map(|pair| {
            let [old, new] = paths(sides, &mut players, pair, changes[pair[0]], arms[pair[0]]);
            let tolerance =
                POSE * arms[pair[0]] * stretch_of(changes[pair[0]]) + 1e-4 * sides[1].size;
            let distance = |a: &[DVec3; 4], b: &[DVec3; 4]| {
                (0..4).map(|at| a[at].distance(b[at])).fold(0.0, f64::max)
            };
            let worst = strays(&old, &new, distance, tolerance, slack)?;
            let is_still = new.iter().all(|it| distance(it, &new[0]) <= tolerance);
            let name = sides[0].name(pair[0]);
            Some(if is_still {
                format!("it no longer moves {name}")
            } else {
                format!("{name} is off by up to {} m", short(worst))
            })
        });
        let wrong = wrong.or_else(|| fades(sides, pairs, aligned, both, slack));
        out.extend(wrong.map(|detail| finding(before, "changed").detail(detail)));
    }
}

/// The first morph target that the second clip moves otherwise.
fn fades(
    sides: &[Side; 2],
    pairs: &Pairs,
    aligned: &Aligned,
    clips: [&Clip; 2],
    slack: usize,
) -> Option<String> {
    let fades = clips.map(|clip| {
        BTreeMap::from_iter(clip.fades.iter().map(|it| ((it.node, it.morph), it.weights)))
    });
    let nodes =
        fades[0].keys().map(|it| it.0).chain(fades[1].keys().filter_map(|it| pairs.0[1][it.0]));
    BTreeSet::from_iter(nodes).into_iter().find_map(|a| {
        let pair = [a, pairs.0[0][a]?];
        aligned.get(&a)?.morphs.iter().find_map(|morphs| {
            let [old, new] = [0, 1].map(|side| {
                let stored = sides[side].node(pair[side]).weight(morphs[side]);
                fades[side].get(&(pair[side], morphs[side])).copied().unwrap_or([stored; SAMPLES])
            });
            let is_keyed = (0..2).any(|side| fades[side].contains_key(&(pair[side], morphs[side])));
            let is_held = |it: &[f32]| it.iter().all(|weight| *weight == it[0]);
            let worst = strays(&old, &new, |a, b| f64::from(a - b).abs(), WEIGHT, slack)
                .filter(|_| is_keyed && !(is_held(&old) && is_held(&new)))?;
            let morph = label(&sides[0].sums(a)?.morphs[morphs[0]].name, morphs[0]);
            Some(format!(
                "morph target {morph} of {} is off by up to {}",
                sides[0].name(a),
                short(worst)
            ))
        })
    })
}

/// How far the second path strays from the first, if it does. A sample may be `slack` samples early
/// or late, and off by a part of a step. One alone may be off by more, as where a key jumps.
fn strays<T>(
    old: &[T; SAMPLES],
    new: &[T; SAMPLES],
    distance: impl Fn(&T, &T) -> f64,
    tolerance: f64,
    slack: usize,
) -> Option<f64> {
    let near = |at: usize, reach: usize| at.saturating_sub(reach)..(at + reach + 1).min(SAMPLES);
    let is_off = |one: &[T; SAMPLES], other: &[T; SAMPLES], at: usize| {
        let step =
            |at: usize| near(at, 1).map(|next| distance(&one[at], &one[next])).fold(0.0, f64::max);
        near(at, slack).all(|own| distance(&one[own], &other[at]) > tolerance + 0.6 * step(own))
    };
    let off =
        Vec::from_iter((0..SAMPLES).filter(|at| is_off(old, new, *at) || is_off(new, old, *at)));
    (off.len() > 1).then(|| off.iter().map(|at| distance(&old[*at], &new[*at])).fold(0.0, f64::max))
}

/// Where four points that a node carries go, in the second side's world.
fn paths(
    sides: &[Side; 2],
    players: &mut [Player; 2],
    pair: [usize; 2],
    change: DAffine3,
    arm: f64,
) -> [[[DVec3; 4]; SAMPLES]; 2] {
    let rests = [change * sides[0].worlds[pair[0]], sides[1].worlds[pair[1]]];
    let inverses = rests.map(|rest| rest.inverse());
    let arm = arm * stretch_of(change);
    let points =
        [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z].map(|it| rests[0].translation + it * arm);
    // Each format has its own axes for a bone, so the points are carried from where both stand.
    let is_sound = inverses.iter().all(DAffine3::is_finite);
    [0, 1].map(|side| {
        let own = points
            .map(|it| if is_sound { inverses[side].transform_point3(it) } else { DVec3::ZERO });
        let worlds = players[side].worlds(pair[side]);
        worlds.map(|world| own.map(|it| [change * world, world][side].transform_point3(it)))
    })
}

/// For each node, the size of what it carries, in metres.
fn arms(side: &Side) -> Vec<f64> {
    let mut arms = vec![0.0_f64; side.worlds.len()];
    for at in (0..arms.len()).rev() {
        let origin = side.worlds[at].translation;
        let own = side.sums(at).map_or(0.0, |it| {
            side.centre(at).distance(origin) + it.radius * stretch_of(side.placement(at))
        });
        arms[at] = arms[at].max(own);
        if let Some(parent) = side.node(at).parent {
            arms[parent] =
                arms[parent].max(arms[at] + origin.distance(side.worlds[parent].translation));
        }
    }
    // Errors add up along a chain of bones, so a small one is held to its skeleton's measure.
    let mut floors = vec![0.0; arms.len()];
    for at in 0..arms.len() {
        let above = side.parents[at].filter(|parent| side.is_bone(*parent));
        floors[at] = above.map_or(0.25 * arms[at], |parent| floors[parent]);
        arms[at] = Some(arms[at].max(floors[at]))
            .filter(|it| *it > 1e-4 * side.size)
            .unwrap_or(0.1 * side.size);
    }
    arms
}

/// For each helper, the nodes that it places.
fn listed_below(side: &Side) -> HashMap<usize, Vec<usize>> {
    let mut below = HashMap::<_, Vec<_>>::default();
    for at in side.listed() {
        let ancestors = std::iter::successors(side.node(at).parent, |it| side.node(*it).parent);
        ancestors
            .take_while(|it| side.node(*it).role == Role::Helper)
            .take(4)
            .for_each(|it| below.entry(it).or_default().push(at));
    }
    below
}

/// Works out where a clip puts the nodes that are asked for.
struct Player<'a> {
    scene: &'a Scene<Sums>,
    tracks: HashMap<usize, &'a [DAffine3; SAMPLES]>,
    known: HashMap<usize, Rc<[DAffine3; SAMPLES]>>,
}

impl<'a> Player<'a> {
    fn new(scene: &'a Scene<Sums>, clip: &'a Clip) -> Self {
        Self {
            scene,
            tracks: clip.tracks.iter().map(|it| (it.node, &it.locals)).collect(),
            known: HashMap::default(),
        }
    }

    fn worlds(&mut self, node: usize) -> Rc<[DAffine3; SAMPLES]> {
        let parent = |at: &usize| self.scene.nodes[*at].parent;
        let new = Vec::from_iter(
            std::iter::successors(Some(node), parent).take_while(|at| !self.known.contains_key(at)),
        );
        for at in new.into_iter().rev() {
            let (above, track) = (parent(&at).map(|it| &self.known[&it]), self.tracks.get(&at));
            let world = |sample: usize| {
                above.map_or(self.scene.to_metres, |it| it[sample])
                    * track.map_or(self.scene.nodes[at].local, |it| it[sample])
            };
            self.known.insert(at, Rc::new(std::array::from_fn(world)));
        }
        self.known[&node].clone()
    }
}
