//! Typed views of a buffer. Bounds are checked once, when a view is made.

use foldhash::HashMap;
use gltf::json;
use gltf::json::accessor::ComponentType;
use gltf::json::validation::{Checked, USize64};

use super::document::{Document, TOO_LONG, item, slice};
use crate::Reading;
use crate::cursor::{Scalar, little_endian};

/// Elements of `N` components each.
pub(super) struct Accessor<'a, const N: usize> {
    pub(super) count: usize,
    scalar: Scalar,
    normalized: bool,
    /// Without one, every element is zero unless it is replaced.
    base: Option<Elements<'a>>,
    replaced: HashMap<usize, &'a [u8]>,
}

impl<'a, const N: usize> Accessor<'a, N> {
    pub(super) fn new(document: &'a Document, index: usize) -> Reading<Self> {
        let json = item(&document.root.accessors, index, "accessor")?;
        Self::check(document, json).map_err(|reason| format!("accessor {index}: {reason}"))
    }

    fn check(document: &'a Document, json: &json::Accessor) -> Reading<Self> {
        let (Checked::Valid(component), Checked::Valid(kind)) = (json.component_type, json.type_)
        else {
            return Err("its type is unknown".into());
        };
        if kind.multiplicity() != N {
            return Err(format!("its elements should have {N} components"));
        }
        let count = json.count.0;
        if count > document.size {
            return Err(format!("it claims {count} elements, more than the file holds"));
        }
        let scalar = scalar(component.0);
        let width = N as u64 * scalar.width();
        let offset = json.byte_offset.unwrap_or_default();
        let base = json.buffer_view.map(|view| Elements::new(document, view, offset, count, width));

        let mut replaced = HashMap::default();
        if let Some(json::accessor::sparse::Sparse { count, indices, values, .. }) = &json.sparse {
            let Checked::Valid(kind) = indices.component_type else {
                return Err("the type of its sparse indices is unknown".into());
            };
            let (view, offset) = (indices.buffer_view, indices.byte_offset);
            let indices = Elements::new(document, view, offset, count.0, kind.0.size() as u64)?;
            let values =
                Elements::new(document, values.buffer_view, values.byte_offset, count.0, width)?;
            document.spend(count.0 as usize)?;
            let pair = |at| (little_endian(indices.get(at)) as usize, values.get(at));
            replaced.extend((0..count.0 as usize).map(pair));
        }
        let (normalized, base) = (json.normalized, base.transpose()?);
        Ok(Self { count: count as usize, scalar, normalized, base, replaced })
    }

    /// Plain floats, which nearly every file has, are read with no conversion.
    pub(super) fn singles(&self, index: usize) -> Reading<[f32; N]> {
        match (self.plain(), self.scalar) {
            (Some(base), Scalar::Float) if index < self.count => {
                let values = base.get(index).as_chunks().0;
                Ok(std::array::from_fn(|at| f32::from_le_bytes(values[at])))
            }
            _ => self.get(index).map(|values| values.map(|value| value as f32)),
        }
    }

    /// The first component of each element.
    pub(super) fn integers(&self) -> Reading<Vec<u32>> {
        match (self.plain().filter(|it| it.stride == it.width), self.scalar) {
            (Some(base), Scalar::Unsigned(4)) => {
                Ok(base.bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
            }
            _ => (0..self.count).map(|at| Ok(self.get(at)?[0] as u32)).collect(),
        }
    }

    fn plain(&self) -> Option<&Elements<'a>> {
        self.base.as_ref().filter(|_| self.replaced.is_empty())
    }

    pub(super) fn get(&self, index: usize) -> Reading<[f64; N]> {
        if index >= self.count {
            return Err(format!("it uses element {index} of an accessor that has {}", self.count));
        }
        let stored = || Some(self.base.as_ref()?.get(index));
        let Some(bytes) = self.replaced.get(&index).copied().or_else(stored) else {
            return Ok([0.0; N]);
        };
        let width = self.scalar.width() as usize;
        Ok(std::array::from_fn(|at| {
            let value = self.scalar.decode(little_endian(&bytes[at * width..][..width]));
            if self.normalized { (value / self.scalar.full()).max(-1.0) } else { value }
        }))
    }
}

pub(super) fn scalar(component: ComponentType) -> Scalar {
    let bytes = component.size() as u8;
    match component {
        ComponentType::I8 | ComponentType::I16 => Scalar::Signed(bytes),
        ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => Scalar::Unsigned(bytes),
        ComponentType::F32 => Scalar::Float,
    }
}

struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    width: usize,
}

impl<'a> Elements<'a> {
    fn new(
        document: &'a Document,
        view: json::Index<json::buffer::View>,
        offset: USize64,
        count: u64,
        width: u64,
    ) -> Reading<Self> {
        let view = item(&document.root.buffer_views, view.value(), "buffer view")?;
        let stride = view.byte_stride.map_or(width, |stride| stride.0 as u64);
        if stride < width {
            return Err("its elements overlap".into());
        }
        let length = count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(width));
        let bytes = slice(document.view(view)?, offset.0, length).ok_or(TOO_LONG)?;
        Ok(Self { bytes, stride: stride as usize, width: width as usize })
    }

    fn get(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..][..self.width]
    }
}
