//! Where things stand. A change is told for the topmost thing that it moved, or for the scene.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::align::Aligned;
use super::pairs::Pairs;
use super::report::{Finding, Kind, SCENE, short};
use super::{Side, holders, scale_of, stretch_of};
use crate::holder::Feature;
use crate::scene::Role;

/// Of the size of the thing.
const TOLERANCE: f64 = 2e-3;

/// Some points of a thing, and where they are in the second asset.
struct Spot {
    points: Vec<[DVec3; 2]>,
    /// The way that a camera or a light faces in each.
    aims: Option<[DVec3; 2]>,
    /// The change of the world that takes the first to the second.
    change: DAffine3,
    tolerance: f64,
}

impl Spot {
    /// Two frames, and the points in them that count. `size` is the second scene's.
    fn new([before, after]: [DAffine3; 2], centre: DVec3, arms: &[DVec3], size: f64) -> Self {
        let own = [DVec3::ZERO].iter().chain(arms).map(|arm| centre + *arm);
        let points =
            Vec::from_iter(own.map(|it| [before.transform_point3(it), after.transform_point3(it)]));
        let [from, to] = points[0];
        let extent = points.iter().map(|[_, it]| it.distance(to)).fold(0.0, f64::max);
        let extent = if arms.is_empty() { (0.1 * size).min(1.0) } else { extent };
        let whole = Some(after * before.inverse()).filter(|it| it.is_finite() && arms.len() == 3);
        let change = whole.unwrap_or(DAffine3::from_translation(to - from));
        Self {
            points,
            aims: None,
            change,
            tolerance: TOLERANCE * extent + 2e-5 * size + 2e-6 * to.length(),
        }
    }

    fn gap(&self, change: DAffine3) -> f64 {
        self.points
            .iter()
            .map(|[from, to]| change.transform_point3(*from).distance(*to))
            .fold(0.0, f64::max)
    }

    fn follows(&self, change: DAffine3) -> bool {
        let is_aimed = |[from, to]: [DVec3; 2]| {
            (change.matrix3 * from).normalize_or_zero().distance(to) < 5.0 * TOLERANCE
        };
        self.gap(change) <= self.tolerance && self.aims.is_none_or(is_aimed)
    }
}

/// Gives the change that each node of the first side went through. `unsure` has those whose
/// stored pose means nothing, since their clip is gone.
pub fn compare(
    sides @ [before, after]: &[Side; 2],
    pairs: &Pairs,
    aligned: &Aligned,
    unsure: &[bool],
    out: &mut Vec<Finding>,
) -> Vec<DAffine3> {
    let mut spots = BTreeMap::from_iter(
        pairs.both().filter_map(|pair| Some((pair[0], spot(sides, pairs, aligned, pair)?))),
    );
    let whole = of_scene(sides, &spots);
    if let Some((change, spot)) = whole {
        out.push(describe(SCENE, "the whole scene", change, spot, None));
    }
    let (has_moved, whole) =
        (whole.is_some(), whole.map_or(DAffine3::IDENTITY, |(change, _)| change));
    let has_origins =
        !has_moved && !holders(sides).iter().any(|holder| holder.lacks(Feature::Origins));
    let (axes, growth) = has_origins.then(|| convention(sides, pairs, aligned)).unzip();
    let rigs = BTreeSet::from_iter(
        before.listed().filter(|at| before.is_bone(*at)).filter_map(|at| before.parents[at]),
    );
    let mut is_posed = BTreeSet::new();
    for (a, compared) in
        aligned.iter().filter(|(_, it)| it.findings.iter().all(|it| it.kind != Kind::Skin))
    {
        let (Some(b), Some(spot)) = (pairs.0[0][*a], spots.get(a)) else { continue };
        out.extend(pose(sides, pairs, [*a, b], compared.map, spot.change, unsure));
        out.extend(weights(sides, [*a, b], &compared.morphs).filter(|_| !unsure[*a]));
    }
    for a in aligned.keys() {
        is_posed.extend(before.joints(*a).map(|(_, node, _)| node));
    }

    let mut changes = vec![whole; before.worlds.len()];
    for a in 0..changes.len() {
        let inherited = before.node(a).parent.map_or(whole, |parent| changes[parent]);
        changes[a] = inherited;
        let (Some(b), Some(spot)) = (pairs.0[0][a], spots.get_mut(&a)) else { continue };
        let is_plain = |side: &Side, at| side.is_empty(at) && !side.node(at).is_copy;
        let frames = axes.map(|axes| [before.worlds[a], after.worlds[b] * axes]);
        if let Some(frames) =
            frames.filter(|_| is_plain(before, a) && is_plain(after, b) && !rigs.contains(&a))
        {
            *spot = frame_spot(frames, after.size);
        }
        let (name, subject) = (before.name(a), &before.node(a).name);
        if spot.follows(whole) {
            changes[a] = whole;
            let is_rigid =
                aligned.contains_key(&a) && !before.is_skinned(a) && !after.is_skinned(b);
            let is_own = !before.node(a).is_copy && !after.node(b).is_copy;
            if frames
                .is_some_and(|it| is_rigid && is_own && !frame_spot(it, after.size).follows(whole))
            {
                let what = format!("the origin, axes or scale of {name} changed");
                out.push(
                    Finding::new(Kind::Transform, subject, what)
                        .detail("its surface is where it was"),
                );
            }
        } else if !spot.follows(inherited) {
            let anchor = before.joints(a).map(|(_, node, _)| node).min().unwrap_or(a);
            // What a skin shows is told for the skin, and an armature's origin shows nothing.
            if is_posed.contains(&a) || rigs.contains(&a) && before.is_empty(a) {
                continue;
            }
            changes[a] = spot.change;
            let frames = [before.placement(a), after.placement(b)];
            let mut finding = describe(subject, &name, spot.change, spot, Some(frames));
            finding.kind = if before.is_bone(a) { Kind::Skin } else { finding.kind };
            let is_below_pose = before.is_bone(a)
                && before.parents[a]
                    .is_some_and(|it| is_posed.contains(&it) && !spots[&it].follows(whole));
            let is_baked = !aligned.contains_key(&a)
                && holders(sides).iter().any(|holder| holder.lacks(Feature::Origins));
            out.extend((!unsure[anchor] && !is_below_pose && !is_baked).then_some(finding));
        }
    }
    let is_in_place = out.iter().all(|it| it.kind != Kind::Transform);
    if let Some(growth) = growth.filter(|it| (it - 1.0).abs() > 1e-3 && is_in_place) {
        let what = format!("the objects' own scale was multiplied by {}", short(growth));
        out.push(
            Finding::new(Kind::Transform, SCENE, what)
                .detail("it stands for a unit, and they are the same size")
                .harmless(Feature::Units),
        );
    }
    changes
}

fn spot(
    [before, after]: &[Side; 2],
    pairs: &Pairs,
    aligned: &Aligned,
    [a, b]: [usize; 2],
) -> Option<Spot> {
    let frames = [before.placement(a), after.placement(b)];
    if let Some((compared, sums)) = aligned.get(&a).zip(before.sums(a)) {
        let [old, new] =
            joint_frames([before, after], pairs, [a, b]).next().map_or(frames, |(_, it)| it);
        return Some(Spot::new(
            [old, new * compared.map],
            sums.centre,
            &DVec3::AXES.map(|it| it * sums.radius),
            after.size,
        ));
    }
    let aims = |side: &Side, at| match &side.node(at).role {
        Role::Light(kind) => kind != "point",
        role => matches!(role, Role::Camera(_)),
    };
    if aims(before, a) && aims(after, b) {
        let aims = Some(frames.map(|it| -it.matrix3.z_axis.normalize_or_zero()));
        return Some(Spot { aims, ..Spot::new(frames, DVec3::ZERO, &[], after.size) });
    }
    let origins = [before.worlds[a], after.worlds[b]];
    before
        .sums(a)
        .or(after.sums(b))
        .is_none()
        .then(|| Spot::new(origins, DVec3::ZERO, &[], after.size))
}

fn frame_spot(frames: [DAffine3; 2], size: f64) -> Spot {
    let arm = (0.1 * size).min(1.0) / stretch_of(frames[0]).max(1e-9);
    Spot::new(frames, DVec3::ZERO, &DVec3::AXES.map(|it| it * arm), size)
}

/// For each joint that both skins use, topmost first, where it puts each mesh.
fn joint_frames(
    [before, after]: [&Side; 2],
    pairs: &Pairs,
    [a, b]: [usize; 2],
) -> impl Iterator<Item = (usize, [DAffine3; 2])> {
    let frames = |side: &Side, at| {
        BTreeMap::from_iter(side.joints(at).map(|(_, node, bind)| (node, side.worlds[node] * bind)))
    };
    let others = frames(after, b);
    frames(before, a)
        .into_iter()
        .filter_map(move |(node, frame)| Some((node, [frame, *others.get(&pairs.0[0][node]?)?])))
}

/// The one change that moved everything, and a spot that shows it.
fn of_scene<'a>(
    sides: &[Side; 2],
    spots: &'a BTreeMap<usize, Spot>,
) -> Option<(DAffine3, &'a Spot)> {
    let voters = Vec::from_iter(
        spots.iter().filter(|(at, _)| !sides[0].is_bone(**at)).map(|(_, spot)| spot),
    );
    let moved = || voters.iter().filter(|spot| !spot.follows(DAffine3::IDENTITY));
    let mut likely = Vec::from_iter(moved().filter(|spot| spot.points.len() == 4).take(1000));
    // The change of a large thing is known best.
    likely.sort_by(|a, b| b.tolerance.total_cmp(&a.tolerance));
    let shared = likely.into_iter().chain(moved()).take(3).find(|spot| {
        let follows = |other: &Spot| other.follows(spot.change);
        2 * voters.iter().filter(|it| follows(it)).count() > voters.len().max(2)
            && voters.iter().all(|it| follows(it) || !it.follows(DAffine3::IDENTITY))
    })?;
    Some((shared.change, shared))
}

/// Formats turn the axes of every object alike, and some put their unit in its scale. Gives that
/// map, and what it multiplies each scale by.
fn convention(
    sides @ [before, after]: &[Side; 2],
    pairs: &Pairs,
    aligned: &Aligned,
) -> (DAffine3, f64) {
    let units = sides.each_ref().map(|side| scale_of(side.scene.to_metres));
    let mut votes = BTreeMap::<_, (usize, DMat3, f64)>::new();
    for [a, b] in pairs.both() {
        let (axes, weight) = match aligned.get(&a) {
            _ if before.is_skinned(a) || after.is_skinned(b) => continue,
            Some(it) => (after.node(b).offset * it.map * before.node(a).offset.inverse(), 3),
            None if before.is_empty(a) && after.is_empty(b) => {
                (after.worlds[b].inverse() * before.worlds[a], 2)
            }
            None => continue,
        };
        let (turn, growth) = (axes.matrix3 / scale_of(axes), units[0] / units[1] / scale_of(axes));
        let rounded = DMat3::from_cols_array(&turn.to_cols_array().map(f64::round));
        let is_unit = [units[0], units[1], 10_f64.powf(growth.log10().round())]
            .iter()
            .any(|it| [growth / it, growth * it].iter().any(|it| (it - 1.0).abs() < 1e-3));
        if is_unit && turn.abs_diff_eq(rounded, 1e-3) && rounded.determinant() > 0.0 {
            let key =
                (rounded.to_cols_array().map(|it| it as i8), (growth.ln() * 100.0).round() as i64);
            votes.entry(key).or_insert((0, rounded * scale_of(axes), growth)).0 += weight;
        }
    }
    let usual = after.scene.to_metres.inverse() * before.scene.to_metres;
    let is_usual = |axes: &DMat3| axes.abs_diff_eq(usual.matrix3, 1e-3 * scale_of(usual));
    let Some((_, axes, growth)) =
        votes.into_values().max_by_key(|(count, axes, _)| (*count, is_usual(axes)))
    else {
        return (usual, 1.0);
    };
    (DAffine3::from_mat3(axes), growth)
}

/// The topmost bone that holds a skin otherwise than it did.
fn pose(
    [before, after]: &[Side; 2],
    pairs: &Pairs,
    pair: [usize; 2],
    map: DAffine3,
    change: DAffine3,
    unsure: &[bool],
) -> Option<Finding> {
    let sums = before.sums(pair[0])?;
    let (bone, _) = joint_frames([before, after], pairs, pair).find(|(node, [old, new])| {
        let spot = Spot::new(
            [*old, *new * map],
            sums.centre,
            &DVec3::AXES.map(|it| it * sums.radius),
            after.size,
        );
        !unsure[*node] && spot.gap(change) > 2.0 * spot.tolerance
    })?;
    let what = format!("{} changed pose", before.name(pair[0]));
    Some(
        Finding::new(Kind::Skin, &before.node(pair[0]).name, what)
            .detail(format!("bone {} stands otherwise", before.name(bone))),
    )
}

/// The first morph target whose stored weight changed.
fn weights(sides: &[Side; 2], pair: [usize; 2], morphs: &[[usize; 2]]) -> Option<Finding> {
    let weights = |morphs: &[usize; 2]| {
        [0, 1].map(|side| {
            sides[side].weights[pair[side]].get(morphs[side]).copied().unwrap_or_default()
        })
    };
    let (at, [old, new]) = morphs
        .iter()
        .map(|it| (it[0], weights(it)))
        .find(|(_, [old, new])| (old - new).abs() > 0.01)?;
    let morph = super::report::label(&sides[0].sums(pair[0])?.morphs[at].name, at);
    let what = format!("the weight of morph target {morph} of {} changed", sides[0].name(pair[0]));
    let finding = Finding::new(Kind::Morph, &sides[0].node(pair[0]).name, what);
    Some(
        finding
            .detail(format!("from {} to {}", short(old.into()), short(new.into())))
            .needs(Feature::MorphWeights, holders(sides)),
    )
}

fn describe(
    subject: &str,
    name: &str,
    change: DAffine3,
    spot: &Spot,
    frames: Option<[DAffine3; 2]>,
) -> Finding {
    let is_square = |it: DMat3| {
        let [x, y, z] = [it.x_axis, it.y_axis, it.z_axis].map(DVec3::normalize_or_zero);
        x.dot(y).abs().max(y.dot(z).abs()).max(z.dot(x).abs()) < 2e-3
    };
    let (scale, [from, to]) = (scale_of(change), spot.points[0]);
    let turn = change.matrix3 / scale;
    let (axis, angle) = DQuat::from_mat3(&turn).normalize().to_axis_angle();
    let degrees = short(angle.min(std::f64::consts::TAU - angle).to_degrees());
    let (what, cure) =
        if frames.is_some_and(|[old, new]| !is_square(old.matrix3) && is_square(new.matrix3)) {
            ("lost its shear".into(), "apply the uneven scale of its parent")
        } else if !(turn * turn.transpose()).abs_diff_eq(DMat3::IDENTITY, 4e-3) {
            ("was stretched or sheared".into(), "")
        } else if turn.determinant() < 0.0 {
            ("was mirrored".into(), "")
        } else if (scale - 1.0).abs() > TOLERANCE {
            (format!("became {} times its size", short(scale)), "check the units")
        } else if (degrees - 90.0).abs() < 1.0 && axis.z.abs() < 0.01 {
            ("was laid on its side".into(), "check the up axis")
        } else if degrees > 0.1 {
            (format!("turned by {degrees} degrees"), "")
        } else if from.distance(to) > spot.tolerance {
            (format!("moved by {} m", short(from.distance(to))), "")
        } else {
            ("turned to face another way".into(), "")
        };
    let finding = Finding::new(Kind::Transform, subject, format!("{name} {what}"));
    if cure.is_empty() { finding } else { finding.detail(cure) }
}
