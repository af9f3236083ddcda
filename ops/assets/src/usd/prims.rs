//! Turns prims into nodes.

use std::collections::HashMap;

use glam::{DAffine3, DQuat, DVec3};
use openusd::schemas::geom::{Imageable, Xformable};
use openusd::usd::{Prim, SchemaBase, SchemaKind};

use super::files::Files;
use super::materials::Materials;
use super::mesh;
use super::skeleton::{self, Skeleton};
use super::values::{At, affine};
use crate::Reading;
use crate::scene::{Clip, Fade, Node, Role, SAMPLES, Scene, Track, moments, require_room};

/// Prims of these types describe others, and stand nowhere.
const UNPLACED: [&str; 6] =
    ["BlendShape", "GeomSubset", "Material", "NodeGraph", "Shader", "SkelAnimation"];

/// Any prim, as one that may have transform operations.
struct Placed<'a>(&'a Prim);

impl SchemaBase for Placed<'_> {
    const KIND: SchemaKind = SchemaKind::AbstractTyped;

    fn prim(&self) -> &Prim {
        self.0
    }
}
impl Imageable for Placed<'_> {}
impl Xformable for Placed<'_> {}

pub(super) struct Reader<'a> {
    scene: Scene,
    is_whole: bool,
    materials: Materials<'a>,
    /// The node of each prim, by its path.
    numbers: HashMap<String, usize>,
    placed: Vec<(usize, At)>,
    /// Each with the node that has it.
    meshes: Vec<(usize, At)>,
    skeletons: HashMap<String, Skeleton>,
}

fn local(at: &At) -> Reading<DAffine3> {
    let matrix = Placed(&at.prim).local_to_parent_transform(at.time);
    Ok(affine(
        &matrix.map_err(|error| format!("the transform of {} is corrupt ({error})", at.path()))?.0,
    ))
}

fn role(at: &At, kind: &str) -> Role {
    let light = |kind: &str| Role::Light(kind.into());
    match kind {
        "" | "Scope" | "Skeleton" | "DomeLight" => Role::Helper,
        "Camera" => Role::Camera(at.words("projection").pop().unwrap_or("perspective".into())),
        "SphereLight" if at.value("inputs:shaping:cone:angle").is_some() => light("spot"),
        "SphereLight" => light("point"),
        "DistantLight" => light("directional"),
        "RectLight" | "DiskLight" | "CylinderLight" => light("area"),
        _ => Role::Object,
    }
}

impl<'a> Reader<'a> {
    pub fn new(scene: Scene, files: &'a Files, is_whole: bool) -> Self {
        let (numbers, placed, meshes, skeletons) = Default::default();
        Self {
            scene,
            is_whole,
            materials: Materials::new(files),
            numbers,
            placed,
            meshes,
            skeletons,
        }
    }

    /// `prims` has each parent before its children.
    pub fn add(&mut self, prims: &[At]) -> Reading<()> {
        let is_group = |kind: &str| {
            matches!(kind, "" | "Xform" | "Scope" | "SkelRoot" | "Skeleton")
                || UNPLACED.contains(&kind)
        };
        let above = |at: &At| at.path().rsplit_once('/').unwrap_or_default().0.to_owned();
        let mut contents = HashMap::<_, usize>::new();
        prims
            .iter()
            .filter(|at| !is_group(&at.kind()))
            .for_each(|at| *contents.entry(above(at)).or_default() += 1);
        let mut instancers = Vec::new();
        for at in prims {
            let (kind, above) = (at.kind(), above(at));
            let parent = self.numbers.get(&above).copied();
            let is_aid = at.is("purpose", "guide") || at.is("purpose", "proxy");
            if UNPLACED.contains(&&*kind)
                || (is_aid && kind != "Skeleton")
                || (parent.is_none() && !above.is_empty())
            {
                continue;
            }
            let mut node =
                Node { parent, role: role(at, &kind), local: local(at)?, ..Node::named(at.name()) };
            node.parent.take_if(|_| Placed(&at.prim).resets_xform_stack().unwrap_or_default());
            // Applications write an object as an Xform, and what it is as that one's only content.
            let is_content = !is_group(&kind)
                && kind != "PointInstancer"
                && contents[&above] == 1
                && at.words("xformOpOrder").is_empty();
            let number = match parent.filter(|it| is_content && self.scene.nodes[*it].is_empty()) {
                Some(owner) => {
                    self.scene.nodes[owner].role = node.role;
                    owner
                }
                None => {
                    self.placed.push((self.scene.nodes.len(), at.clone()));
                    self.scene.nodes.push(node);
                    self.scene.nodes.len() - 1
                }
            };
            self.numbers.insert(at.path(), number);
            match &*kind {
                "Mesh" => self.meshes.push((number, at.clone())),
                "Skeleton" => drop(
                    self.skeletons
                        .insert(at.path(), Skeleton::add(at, number, &mut self.scene.nodes)),
                ),
                "PointInstancer" => instancers.push((number, at)),
                _ => {}
            }
        }
        self.add_meshes()?;
        // An instancer among another's prototypes is copied with all that it places.
        instancers.into_iter().rev().try_for_each(|(number, at)| self.add_instances(number, at))
    }

    fn add_meshes(&mut self) -> Reading<()> {
        let mut known = HashMap::new();
        for (number, at) in &self.meshes {
            let source = at
                .prim
                .prim_in_prototype()
                .ok()
                .flatten()
                .map_or(at.path(), |it| it.path().to_string());
            if !known.contains_key(&source) {
                known.insert(source.clone(), self.scene.meshes.len());
                self.scene.meshes.push(
                    mesh::read(at, self.is_whole).map_err(|it| format!("{}: {it}", at.path()))?,
                );
            }
            let node = &mut self.scene.nodes[*number];
            node.mesh = Some(known[&source]);
            if let Some(skeleton) =
                at.inherited("skel:skeleton").and_then(|it| self.skeletons.get(&it.path()))
            {
                (node.joints, node.weights) =
                    (skeleton.joints(at), skeleton::weights(skeleton, at).into());
            }
            if self.is_whole {
                let users = [at.clone()].into_iter().chain(mesh::subsets(at));
                node.materials = users.map(|it| self.materials.bound_to(&it)).collect();
            }
        }
        Ok(())
    }

    fn add_instances(&mut self, number: usize, at: &At) -> Reading<()> {
        let mut parts = Vec::new();
        for prototype in at.targets("prototypes") {
            let mut inside = HashMap::new();
            let mut own = Vec::new();
            for (index, node) in self
                .scene
                .nodes
                .iter()
                .enumerate()
                .skip(*self.numbers.get(&prototype.path()).unwrap_or(&usize::MAX))
            {
                let above = if inside.is_empty() {
                    Some(&DAffine3::IDENTITY)
                } else {
                    node.parent.and_then(|it| inside.get(&it))
                };
                let Some(local) = above.map(|above| *above * node.local) else { continue };
                inside.insert(index, local);
                own.extend(node.mesh.map(|_| Node {
                    local,
                    parent: Some(number),
                    is_copy: true,
                    ..node.clone()
                }));
            }
            // Only those under the instancer are left undrawn.
            for index in inside
                .into_keys()
                .filter(|_| prototype.path().starts_with(&format!("{}/", at.path())))
            {
                (self.scene.nodes[index].role, self.scene.nodes[index].mesh) = (Role::Helper, None);
            }
            parts.push(own);
        }
        let (places, turns, scales) =
            (at.tuples::<3>("positions"), at.tuples::<4>("orientations"), at.tuples::<3>("scales"));
        for (index, (prototype, place)) in
            at.integers("protoIndices").into_iter().zip(places).enumerate()
        {
            let turn = turns
                .get(index)
                .map_or(DQuat::IDENTITY, |it| DQuat::from_array(it.map(f64::from)).normalize());
            let scale = scales.get(index).map_or(DVec3::ONE, |it| crate::mesh::wide(*it));
            let place =
                DAffine3::from_scale_rotation_translation(scale, turn, crate::mesh::wide(place));
            let own = parts.get(prototype as usize).ok_or("an instance has no prototype")?;
            require_room(self.scene.nodes.len() + own.len())?;
            self.scene
                .nodes
                .extend(own.iter().map(|node| Node { local: place * node.local, ..node.clone() }));
        }
        Ok(())
    }

    /// A stage has one timeline, and no clips.
    pub fn add_timeline(&mut self, start: f64, end: f64, rate: f64) -> Reading<()> {
        let mut clip =
            Clip { name: "timeline".into(), seconds: (end - start) / rate, ..Clip::default() };
        let times = moments(start, end);
        let when = |at: &At, time| At { time, ..at.clone() };
        for (node, at) in &self.placed {
            let is_keyed = |name: &String| {
                at.attribute(name.trim_start_matches("!invert!"))
                    .value_might_be_time_varying()
                    .unwrap_or_default()
            };
            if at.words("xformOpOrder").iter().any(is_keyed) {
                let mut locals = [DAffine3::IDENTITY; SAMPLES];
                (0..SAMPLES).try_for_each(|sample| {
                    local(&when(at, times[sample])).map(|it| locals[sample] = it)
                })?;
                clip.tracks.push(Track { node: *node, locals });
            }
        }
        self.skeletons.values().for_each(|skeleton| clip.tracks.extend(skeleton.tracks(&times)));
        for (node, at) in
            self.meshes.iter().filter(|(node, _)| !self.scene.nodes[*node].weights.is_empty())
        {
            let Some(skeleton) =
                at.inherited("skel:skeleton").and_then(|it| self.skeletons.get(&it.path()))
            else {
                continue;
            };
            let samples = times.map(|time| skeleton::weights(skeleton, &when(at, time)));
            let fade = |morph| Fade {
                node: *node,
                morph,
                weights: samples.each_ref().map(|it| it.get(morph).copied().unwrap_or_default()),
            };
            clip.fades.extend((0..samples[0].len()).map(fade));
        }
        clip.tracks.sort_by_key(|track| track.node);
        self.scene.clips.extend(Some(clip.trimmed(&self.scene.nodes)).filter(|it| !it.is_still()));
        Ok(())
    }

    pub fn finish(mut self) -> Scene {
        (self.scene.materials, self.scene.pictures) =
            (self.materials.all, self.materials.album.pictures);
        self.scene
    }
}
