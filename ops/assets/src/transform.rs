//! Affine transforms.

use std::array::from_fn;

pub(super) type Point = [f64; 3];

/// The top three rows of a 4 by 4 matrix that acts on column vectors.
#[derive(Clone, Copy)]
pub(super) struct Transform(pub(super) [[f64; 4]; 3]);

impl Transform {
    pub(super) const IDENTITY: Self = Self([[1., 0., 0., 0.], [0., 1., 0., 0.], [0., 0., 1., 0.]]);
    pub(super) const Y_UP_TO_Z_UP: Self =
        Self([[1., 0., 0., 0.], [0., 0., -1., 0.], [0., 1., 0., 0.]]);

    pub(super) fn from_columns(values: [f64; 16]) -> Self {
        Self(from_fn(|row| from_fn(|column| values[4 * column + row])))
    }

    /// Scales, rotates by a unit quaternion, then translates.
    pub(super) fn from_parts(translation: Point, [x, y, z, w]: [f64; 4], scale: Point) -> Self {
        let rotation = [
            [1. - 2. * (y * y + z * z), 2. * (x * y - z * w), 2. * (x * z + y * w)],
            [2. * (x * y + z * w), 1. - 2. * (x * x + z * z), 2. * (y * z - x * w)],
            [2. * (x * z - y * w), 2. * (y * z + x * w), 1. - 2. * (x * x + y * y)],
        ];
        Self(from_fn(|row| {
            let [a, b, c] = rotation[row];
            [a * scale[0], b * scale[1], c * scale[2], translation[row]]
        }))
    }

    pub(super) fn apply(&self, [x, y, z]: Point) -> Point {
        self.0.map(|[a, b, c, offset]| a * x + b * y + c * z + offset)
    }

    /// The transform that applies `inner` first.
    pub(super) fn after(&self, inner: &Self) -> Self {
        let [x, y, z] = inner.0;
        Self(self.0.map(|[a, b, c, offset]| {
            let mut row: [f64; 4] = from_fn(|at| a * x[at] + b * y[at] + c * z[at]);
            row[3] += offset;
            row
        }))
    }
}
