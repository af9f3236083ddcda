//! Wavefront OBJ, split into objects as Blender does: at `o`, and not at `g`.

use std::ops::Range;

use super::tally::{Shape, Tally};
use super::transform::{Point, Transform};
use super::{Reading, text};
use crate::Counts;

pub(super) fn count(text: &[u8]) -> Reading<Counts> {
    // ZBrush ends its text as C does. A longer run of zeros is a write that was cut short.
    let text = text.trim_ascii_end().strip_suffix(b"\0").unwrap_or(text);
    if text.contains(&0) {
        return Err("it is binary data, and OBJ is text".into());
    }
    let mut model = Model::default();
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
    model.tally()
}

#[derive(Default)]
struct Object {
    named: bool,
    declared: Range<usize>,
    corners: Vec<usize>,
    /// Of lines and points.
    loose: Vec<usize>,
    triangles: u64,
    is_free_form: bool,
}

impl Object {
    fn has_elements(&self) -> bool {
        !self.corners.is_empty() || !self.loose.is_empty() || self.is_free_form
    }
}

#[derive(Default)]
struct Model {
    positions: Vec<Point>,
    objects: Vec<Object>,
    current: Object,
    has_unknown_statement: bool,
}

impl Model {
    fn read(&mut self, line: &[u8]) -> Reading<()> {
        let mut words = text::words(line);
        match words.next().unwrap_or_default() {
            b"v" => self.positions.push(text::point(&mut words)?),
            b"f" => {
                let sides = self.read_corners(words)?;
                if sides < 3 {
                    return Err(format!("a face has {sides} corners; the file may be cut off"));
                }
                self.current.triangles += sides - 2;
            }
            b"l" | b"p" => {
                let start = self.current.corners.len();
                self.read_corners(words)?;
                self.current.loose.extend(self.current.corners.drain(start..));
            }
            b"curv" | b"surf" => self.current.is_free_form = true,
            b"o" => {
                self.end_object();
                self.current.named = true;
            }
            b"" | b"vt" | b"vn" | b"g" | b"s" | b"mtllib" | b"usemtl" => {}
            _ => self.has_unknown_statement = true,
        }
        Ok(())
    }

    fn read_corners<'a>(&mut self, corners: impl Iterator<Item = &'a [u8]>) -> Reading<u64> {
        let mut count = 0;
        for corner in corners {
            let index: isize = text::number(corner.split(|byte| *byte == b'/').next())?;
            let position = match index {
                1.. => Some(index.unsigned_abs() - 1),
                0 => None,
                _ => self.positions.len().checked_add_signed(index),
            };
            let position = position.ok_or_else(|| format!("there is no vertex {index}"))?;
            self.current.corners.push(position);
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

    fn tally(&self) -> Reading<Counts> {
        let mut tally = Tally::default();
        let mut last_user = vec![None; self.positions.len()];
        for (id, object) in self.objects.iter().enumerate() {
            let mut shape = Shape::default();
            shape.triangles = object.triangles;
            for (at, &corner) in object.corners.iter().chain(&object.loose).enumerate() {
                let user = last_user.get_mut(corner).ok_or_else(|| {
                    format!("vertex {} is used, but it has {}", corner + 1, self.positions.len())
                })?;
                if user.replace(id) != Some(id) {
                    let add = if at < object.corners.len() { Shape::add } else { Shape::add_loose };
                    add(&mut shape, self.positions[corner])?;
                }
            }
            if object.has_elements() {
                tally.add_object(&shape, &Transform::Y_UP_TO_Z_UP)?;
            }
        }
        for object in &self.objects {
            let is_cloud = !object.has_elements()
                && (object.named || self.objects.len() == 1)
                && !object.declared.is_empty()
                && last_user[object.declared.clone()].iter().all(Option::is_none);
            if is_cloud {
                let mut shape = Shape::default();
                for position in &self.positions[object.declared.clone()] {
                    shape.add_loose(*position)?;
                }
                tally.add_object(&shape, &Transform::Y_UP_TO_Z_UP)?;
            }
        }
        Ok(tally.finish("OBJ reader", "The `o` sections that hold geometry"))
    }
}

#[cfg(test)]
mod tests {
    use super::super::Format::Obj;
    use super::super::testing::*;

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
