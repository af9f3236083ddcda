//! Wavefront OBJ, split into objects as Blender does: at `o`, and not at `g`.

mod library;

use std::collections::HashMap;
use std::ops::Range;

use super::{Reading, text};
use crate::holder::{Feature, Holder};
use crate::mesh::{Face, Mesh, Set};
use crate::scene::{Node, Scene, Y_UP_TO_Z_UP};
use crate::{Format, Wanted};

/// A corner's UV or normal, where it has none.
const NONE: u32 = u32::MAX;

pub(super) fn read(text: &[u8], wanted: Wanted) -> Reading<Scene> {
    // ZBrush ends its text as C does. A longer run of zeros is a write that was cut short.
    let text = text.trim_ascii_end().strip_suffix(b"\0").unwrap_or(text);
    if text.contains(&0) {
        return Err("it is binary data, and OBJ is text".into());
    }
    let mut model = Model { is_whole: wanted.is_whole, ..Model::default() };
    let mut continued = Vec::new();
    for (number, line) in text::lines(text) {
        let line = line.split(|byte| *byte == b'#').next().unwrap_or_default();
        if let Some(start) = line.strip_suffix(b"\\") {
            continued.extend(start.iter().chain(b" "));
            continue;
        }
        continued.extend(line);
        model.read(&continued).map_err(|reason| format!("line {number}: {reason}"))?;
        continued.clear();
    }
    if !continued.is_empty() {
        return Err("it is cut off: its last line is to be continued".into());
    }
    model.end_object();
    if model.positions.is_empty() && model.has_unknown_statement {
        return Err("it has no vertices, and text that is not OBJ".into());
    }
    model.scene(wanted)
}

#[derive(Default)]
struct Object {
    name: Option<String>,
    declared: Range<usize>,
    /// The position, the UV and the normal of each.
    corners: Vec<[u32; 3]>,
    faces: Vec<Face>,
    /// Of lines and points.
    loose: Vec<[u32; 3]>,
    is_free_form: bool,
}

impl Object {
    fn has_elements(&self) -> bool {
        !self.corners.is_empty() || !self.loose.is_empty() || self.is_free_form
    }
}

#[derive(Default)]
struct Model {
    is_whole: bool,
    positions: Vec<[f32; 3]>,
    /// As far as the last position that has one.
    colors: Vec<[f32; 4]>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    libraries: Vec<String>,
    /// Slots count from 1, and 0 has no material.
    slots: HashMap<String, u32>,
    slot: u32,
    objects: Vec<Object>,
    current: Object,
    has_unknown_statement: bool,
}

impl Model {
    fn read(&mut self, line: &[u8]) -> Reading<()> {
        let mut words = text::words(line);
        match words.next().unwrap_or_default() {
            b"v" => {
                self.positions.push(text::point(&mut words)?);
                let mut rest = words.filter(|_| self.is_whole).peekable();
                if let Some(Ok([red, green, blue])) =
                    rest.peek().is_some().then(|| text::point(&mut rest))
                {
                    self.colors.resize(self.positions.len() - 1, [1.0; 4]);
                    self.colors.push([red, green, blue, 1.0]);
                }
            }
            b"vt" if self.is_whole => {
                let u = text::number(words.next())?;
                self.uvs.push([u, text::number(words.next().or(Some(b"0")))?]);
            }
            b"vn" if self.is_whole => {
                self.normals.push(text::point(&mut words).unwrap_or([f32::NAN; 3]))
            }
            b"f" => {
                let sides = self.read_corners(words)?;
                if sides < 3 {
                    return Err(format!("a face has {sides} corners; the file may be cut off"));
                }
                let end = self.current.corners.len() as u32;
                self.current.faces.push(Face { end, slot: self.slot });
            }
            b"l" | b"p" => {
                let start = self.current.corners.len();
                self.read_corners(words)?;
                self.current.loose.extend(self.current.corners.drain(start..));
            }
            b"curv" | b"surf" => self.current.is_free_form = true,
            b"o" => {
                // Blender's exporter counts on this, and names no material for faces that have none.
                self.slot = if self.current.faces.is_empty() { self.slot } else { 0 };
                self.end_object();
                self.current.name = Some(text::rest(line).into());
            }
            b"mtllib" => self.libraries.push(text::rest(line).into()),
            b"usemtl" => {
                let next = self.slots.len() as u32 + 1;
                self.slot = match &*text::rest(line) {
                    "" | "(null)" => 0,
                    name => *self.slots.entry(name.into()).or_insert(next),
                };
            }
            b"" | b"vt" | b"vn" | b"g" | b"s" => {}
            _ => self.has_unknown_statement = true,
        }
        Ok(())
    }

    fn read_corners<'a>(&mut self, corners: impl Iterator<Item = &'a [u8]>) -> Reading<u64> {
        let resolve = |index: i32, count: usize| match index {
            1.. => Some(index.unsigned_abs() - 1),
            0 => None,
            _ => (count as u32).checked_add_signed(index),
        };
        let mut count = 0;
        for corner in corners {
            let mut parts = corner.split(|byte| *byte == b'/');
            let index = text::number(parts.next())?;
            let position = resolve(index, self.positions.len());
            let position = position.ok_or_else(|| format!("there is no vertex {index}"))?;
            let [uv, normal] = [self.uvs.len(), self.normals.len()].map(|count| {
                let given = parts.next().filter(|part| self.is_whole && !part.is_empty());
                given.and_then(|_| resolve(text::number(given).ok()?, count)).unwrap_or(NONE)
            });
            self.current.corners.push([position, uv, normal]);
            count += 1;
        }
        Ok(count)
    }

    fn end_object(&mut self) {
        let end = self.positions.len();
        let next = Object { declared: end..end, ..Object::default() };
        self.current.declared.end = end;
        self.objects.push(std::mem::replace(&mut self.current, next));
    }

    fn scene(&self, wanted: Wanted) -> Reading<Scene> {
        let mut scene = Scene::new(Holder::of(Format::Obj), Y_UP_TO_Z_UP);
        let mut names = Vec::from_iter(&self.slots);
        names.sort_by_key(|(_, slot)| **slot);
        let names = Vec::from_iter(names.into_iter().map(|(name, _)| name.as_str()));
        if wanted.is_whole {
            library::read(&self.libraries, &names, wanted.folder(), &mut scene);
        }
        let materials = [None].into_iter().chain((0..scene.materials.len()).map(Some)).collect();
        let like = Node { materials, ..Node::default() };
        let node = |it: &Object| Node { name: it.name.clone().unwrap_or_default(), ..like.clone() };
        let mut last_user = vec![None; self.positions.len()];
        for (id, object) in self.objects.iter().enumerate().filter(|(_, it)| it.has_elements()) {
            scene.add_object(node(object), self.mesh(id as u32, object, &mut last_user)?);
        }
        for object in &self.objects {
            let is_cloud = !object.has_elements()
                && (object.name.is_some() || self.objects.len() == 1)
                && !object.declared.is_empty()
                && last_user[object.declared.clone()].iter().all(Option::is_none);
            if is_cloud {
                let positions = self.positions[object.declared.clone()].into();
                scene.add_object(node(object), Mesh { positions, ..Mesh::default() });
            }
        }
        if self.objects.len() == 1 {
            scene.holder.title = "OBJ with no `o`".into();
            scene.holder.lacks.insert(Feature::Objects);
        }
        Ok(scene)
    }

    /// `last_user` has the object that last took each position, and its number there.
    fn mesh(&self, id: u32, object: &Object, last_user: &mut [Option<[u32; 2]>]) -> Reading<Mesh> {
        let mut mesh = Mesh { faces: object.faces.clone(), ..Mesh::default() };
        let mut colors = Vec::new();
        for &[position, ..] in object.corners.iter().chain(&object.loose) {
            let position = position as usize;
            let user = last_user.get_mut(position).ok_or_else(|| {
                format!("vertex {} is used, but it has {}", position + 1, self.positions.len())
            })?;
            user.take_if(|[other, _]| *other != id);
            let [_, vertex] = *user.get_or_insert_with(|| {
                mesh.positions.push(self.positions[position]);
                if !self.colors.is_empty() {
                    colors.push(self.colors.get(position).copied().unwrap_or([1.0; 4]));
                }
                [id, mesh.positions.len() as u32 - 1]
            });
            mesh.corners.push(vertex);
        }
        mesh.corners.truncate(object.corners.len());
        mesh.uvs.extend(gather(object, 1, &self.uvs, [0.0; 2]));
        mesh.normals.extend(gather(object, 2, &self.normals, [f32::NAN; 3]));
        mesh.colors.extend((!colors.is_empty()).then(|| Set::per_vertex(colors)));
        Ok(mesh)
    }
}

fn gather<const N: usize>(
    object: &Object,
    part: usize,
    pool: &[[f32; N]],
    filler: [f32; N],
) -> Option<Set<N>> {
    let values = || object.corners.iter().map(|corner| pool.get(corner[part] as usize));
    let is_used = values().any(|value| value.is_some());
    is_used.then(|| Set::per_corner("", values().map(|it| *it.unwrap_or(&filler)).collect()))
}

#[cfg(test)]
mod tests {
    use crate::Format::Obj;
    use crate::testing::*;

    const TWO: &str = "# two objects\nmtllib missing.mtl\no Quad\n\
        v 0 0 0\nv 1 0 0\nv 1 2 0 0.5 0.5 0.5\nv 0 2 3\nvt 0 0\n\
        g top\nf 1/1 2/1 \\\n 3/1 4/1 # a quad\n\
        o Triangle\nv 0 0 0\nv 1 0 0\nv 1 0 0\nv 99 99 99\ng other\nf -4//1 -3//1 -2//1\n";

    #[test]
    fn objects_own_the_vertices_that_they_use() {
        assert_eq!(counts(TWO, Obj), [2, 2, 6, 3]);
        assert_eq!(bounds(TWO, Obj), [[0., -3., 0.], [1., 0., 2.]]);
        assert_eq!(counts(TWO.replace('\n', "\r"), Obj), [2, 2, 6, 3]);
        reads_alike_from_windows(TWO, Obj);
    }

    #[test]
    fn vertices_may_come_before_the_objects() {
        let shared = "v 0 0 0\nv 1 0 0\nv 0 1 0\no A\nf 1 2 3\no Unused\no B\nl 1 2";
        assert_eq!(counts(shared, Obj), [2, 2, 3, 1]);
    }

    #[test]
    fn a_point_cloud_and_an_empty_scene_have_no_mesh() {
        assert_eq!(counts("v 0 0 0\nv 1 0 0\n", Obj), [1, 1, 0, 0]);
        assert_eq!(counts("# nothing\nmtllib a.mtl\n", Obj), [0; 4]);
    }

    #[test]
    fn a_final_nul_is_no_data() {
        for end in ["\0", "\n\0\n"] {
            assert_eq!(read(format!("{TWO}{end}"), Obj), read(TWO, Obj));
        }
    }

    #[test]
    fn points_with_no_faces_are_one_object() {
        for text in ["v 0 0 0\nv 1 0 0.2", "v 0 0 0\nvt 0 0\nvn 0 0 1\n"] {
            assert_eq!(counts(text, Obj), [1, 1, 0, 0]);
        }
    }

    #[test]
    fn damage_is_refused() {
        refused("v 0 0 0\nv 1 0", Obj, "line 2: a number is missing");
        refused("v 0 0 0\n\0\0\0\0", Obj, "binary data");
        refused("v 0 0 0\nf 1 1", Obj, "2 corners");
        refused("v 0 0 0\nf 1 1 7\n", Obj, "vertex 7 is used, but it has 1");
        refused("v 0 0 0\nf 1 1 -2\n", Obj, "no vertex -2");
        refused("v 0 0 0\nf 1 1 0\n", Obj, "no vertex 0");
        survives_mutation(TWO, Obj);
    }
}
