//! Finds each node's counterpart: by name as far as importers leave it, and then by place.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::{Side, axis_changes};
use crate::scene::Role;

/// For each side, each node's counterpart.
pub struct Pairs(pub [Vec<Option<usize>>; 2]);

/// A name less what importers replace: case, spaces and punctuation.
pub fn key(name: &str) -> String {
    let kept: String =
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    if kept.is_empty() { name.into() } else { kept }
}

/// The key, less a namespace and the number that makes a name unique.
pub fn stem(name: &str) -> String {
    let key = key(name.rsplit(['|', ':']).next().unwrap_or(name));
    key.trim_end_matches(|c: char| c.is_ascii_digit()).into()
}

impl Pairs {
    pub fn of(sides: &[Side; 2]) -> Self {
        let mut pairs = Self(sides.each_ref().map(|side| vec![None; side.worlds.len()]));
        let named = |side: &Side, at| {
            Some(&side.node(at).name).filter(|it| !it.is_empty() && !side.node(at).is_copy).cloned()
        };
        let content = |side: &Side, at| (tag(&side.node(at).role), side.sums(at).is_some());
        let parent = |side: &Side, at: usize| side.parents[at].map(|it| stem(&side.node(it).name));
        let plain = |name: &str| {
            let ending = sides.iter().find_map(|side| side.scene.holder.ending(name));
            stem(ending.map_or(name, |(stem, _)| stem))
        };
        let triangles = |side: &Side, at| side.sums(at).map(|sums| sums.triangles);
        let is_nameless = |side: &Side, at| named(side, at).is_none();

        pairs.pass(sides, Anywhere, |side, at| {
            Some((key(&named(side, at)?), content(side, at), parent(side, at)))
        });
        pairs.pass(sides, Anywhere, |side, at| Some((key(&named(side, at)?), content(side, at))));
        pairs.pass(sides, InPlace, |side, at| {
            Some((plain(&side.node(at).name), content(side, at), triangles(side, at)))
        });
        pairs.pass(sides, Anywhere, |side, at| Some((plain(&named(side, at)?), content(side, at))));
        pairs.pass(sides, InPlace, |side, at| Some((content(side, at), triangles(side, at)?)));
        pairs.pass(sides, Anywhere, |side, at| Some(key(&named(side, at)?)));
        pairs.pass(sides, Anywhere, |side, at| {
            Some((plain(&named(side, at)?), side.sums(at).is_some()))
        });
        // Names cannot help with instances, nor with a format that has none.
        if [0, 1]
            .iter()
            .any(|side| pairs.single(sides, *side).any(|at| is_nameless(&sides[*side], at)))
        {
            pairs.pass(sides, InPlace, |side, at| Some(content(side, at)));
            pairs.pass(sides, Anywhere, |side, at| triangles(side, at));
        }
        if sides.iter().all(|side| side.listed().filter(|at| !side.is_empty(*at)).count() == 1) {
            pairs.pass(sides, Anywhere, |side, at| (!side.is_empty(at)).then(|| content(side, at)));
        }
        pairs
    }

    pub fn both(&self) -> impl Iterator<Item = [usize; 2]> {
        self.0[0].iter().enumerate().filter_map(|(a, b)| Some([a, (*b)?]))
    }

    /// The nodes of one side that have no counterpart.
    pub fn single(&self, sides: &[Side; 2], side: usize) -> impl Iterator<Item = usize> {
        sides[side].listed().filter(move |at| self.0[side][*at].is_none())
    }

    /// Each node's nearest ancestor that has a counterpart.
    pub fn ancestors(&self, sides: &[Side; 2], side: usize) -> Vec<Option<usize>> {
        let mut found: Vec<Option<usize>> = Vec::new();
        for parent in &sides[side].parents {
            found.push(parent.and_then(|it| self.0[side][it].map(|_| it).or(found[it])));
        }
        found
    }

    /// Pairs the nodes that are still single and have one key. Their places settle a choice.
    fn pass<K: Ord>(
        &mut self,
        sides: &[Side; 2],
        reach: Reach,
        key: impl Fn(&Side, usize) -> Option<K>,
    ) {
        let mut groups = BTreeMap::<K, [Vec<usize>; 2]>::new();
        for side in 0..2 {
            for at in self.single(sides, side) {
                key(&sides[side], at)
                    .into_iter()
                    .for_each(|key| groups.entry(key).or_default()[side].push(at));
            }
        }
        for mut group in groups.into_values() {
            let places = |group: &[Vec<usize>; 2]| {
                [0, 1].map(|side| {
                    Vec::from_iter(group[side].iter().map(|at| sides[side].centre(*at)))
                })
            };
            if group.iter().any(Vec::is_empty) {
                continue;
            }
            self.join(&mut group, |group| nearest(&places(group), 1e-3 * sides[1].size));
            if reach == Anywhere && !group.iter().any(Vec::is_empty) {
                self.join(&mut group, |group| nearest(&normalised(places(group)), 1e3));
            }
        }
    }

    /// Takes the pairs that `choose` gives out of the group.
    fn join(
        &mut self,
        group: &mut [Vec<usize>; 2],
        choose: impl Fn(&[Vec<usize>; 2]) -> Vec<[usize; 2]>,
    ) {
        for [a, b] in choose(group) {
            let (a, b) = (group[0][a], group[1][b]);
            (self.0[0][a], self.0[1][b]) = (Some(b), Some(a));
        }
        (0..2).for_each(|side| group[side].retain(|at| self.0[side][*at].is_none()));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    InPlace,
    Anywhere,
}
use Reach::{Anywhere, InPlace};

fn tag(role: &Role) -> u8 {
    match role {
        Role::Object | Role::Helper => 0,
        Role::Bone => 1,
        Role::Camera(_) => 2,
        Role::Light(_) => 3,
        Role::Layer => 4,
        Role::Group => 5,
    }
}

/// Gives each of the first the nearest free one of the second. Order settles a tie.
fn nearest([first, second]: &[Vec<DVec3>; 2], limit: f64) -> Vec<[usize; 2]> {
    let step = 1e-6 * limit / second.len().max(first.len()) as f64;
    let point = |(at, place): (usize, &DVec3)| {
        let place = if place.is_finite() {
            place.clamp(DVec3::splat(-1e30), DVec3::splat(1e30))
        } else {
            DVec3::ZERO
        };
        GeomWithData::new(place.extend((at as f64 * step).min(1e30)).to_array(), at)
    };
    let mut free = RTree::bulk_load(second.iter().enumerate().map(point).collect());
    let chosen = first.iter().enumerate().map(point).filter_map(|own| {
        let other = *free.nearest_neighbor(*own.geom())?;
        let is_near = first[own.data].distance(second[other.data]) <= limit;
        is_near.then(|| free.remove(&other)).map(|_| [own.data, other.data])
    });
    chosen.collect()
}

/// Takes out a move, a change of size and an exchange of axes that all of a group share.
fn normalised(places: [Vec<DVec3>; 2]) -> [Vec<DVec3>; 2] {
    let [first, second] =
        places.map(|places| {
            let centre = places.iter().sum::<DVec3>() / places.len() as f64;
            let radius = places.iter().map(|it| it.distance(centre)).fold(1e-12, f64::max);
            Vec::from_iter(places.iter().map(|it| {
                Some((it - centre) / radius).filter(|it| it.is_finite()).unwrap_or_default()
            }))
        });
    if first.len() < 3 || first.len() != second.len() {
        return [first, second];
    }
    let tree = RTree::bulk_load(second.iter().map(DVec3::to_array).collect());
    let fits = |change: &DMat3| {
        let is_met = |it: &DVec3| {
            tree.locate_within_distance((*change * *it).to_array(), 1e-6).next().is_some()
        };
        first.iter().take(32).all(is_met)
    };
    let change = axis_changes().find(fits).unwrap_or(DMat3::IDENTITY);
    [first.iter().map(|it| change * *it).collect(), second]
}

/// Pairs two lists of names: by key, by stem, and then by order where one has no name.
/// Gives the pairs, and what is left of each list.
pub fn by_name(names: [Vec<&str>; 2]) -> (Vec<[usize; 2]>, [Vec<usize>; 2]) {
    let mut left = names.each_ref().map(|names| Vec::from_iter(0..names.len()));
    let mut both = Vec::new();
    // Maya puts a deformer's name before its target's.
    let last = |name: &str| key(name.rsplit('.').next().unwrap_or(name));
    for pass in [key, stem, last, |_: &str| String::new()] {
        let is_nameless = |side: usize| left[side].iter().all(|at| names[side][*at].is_empty());
        if pass("name").is_empty() && !is_nameless(0) && !is_nameless(1) {
            break;
        }
        let mut free = BTreeMap::<_, Vec<_>>::new();
        left[1].iter().rev().for_each(|at| free.entry(pass(names[1][*at])).or_default().push(*at));
        left[0].retain(|a| {
            let found = free.get_mut(&pass(names[0][*a])).and_then(Vec::pop);
            both.extend(found.map(|b| [*a, b]));
            found.is_none()
        });
        left[1] = free.into_values().flatten().collect();
        left[1].sort_unstable();
    }
    both.sort_unstable();
    (both, left)
}
