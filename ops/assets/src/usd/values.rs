//! USD values as plain numbers and words, in whatever precision a file has them.

use glam::{DAffine3, DMat4};
use openusd::gf;
use openusd::sdf::Value;
use openusd::usd::{Attribute, Prim, TimeCode};

/// A prim at one time.
#[derive(Clone)]
pub(super) struct At {
    pub prim: Prim,
    pub time: f64,
}

impl At {
    pub fn kind(&self) -> String {
        self.prim.type_name().ok().flatten().map(|it| it.to_string()).unwrap_or_default()
    }

    pub fn path(&self) -> String {
        self.prim.path().to_string()
    }

    pub fn name(&self) -> String {
        self.path().rsplit('/').next().unwrap_or_default().into()
    }

    pub fn other(&self, path: &str) -> Option<Self> {
        Some(Self { prim: self.prim.stage().prim(openusd::sdf::path(path).ok()?), time: self.time })
    }

    pub fn attribute(&self, name: &str) -> Attribute {
        self.prim.attribute(name)
    }

    pub fn value(&self, name: &str) -> Option<Value> {
        self.attribute(name).get_at(TimeCode::from(self.time)).ok().flatten()
    }

    pub fn numbers(&self, name: &str) -> Vec<f64> {
        self.value(name).map(numbers).unwrap_or_default()
    }

    pub fn integers(&self, name: &str) -> Vec<u32> {
        match self.value(name) {
            Some(Value::IntVec(all)) => all.into_iter().map(i32::cast_unsigned).collect(),
            _ => Vec::new(),
        }
    }

    pub fn tuples<const N: usize>(&self, name: &str) -> Vec<[f32; N]> {
        self.numbers(name)
            .as_chunks()
            .0
            .iter()
            .map(|it: &[f64; N]| it.map(|it| it as f32))
            .collect()
    }

    pub fn matrices(&self, name: &str) -> Vec<DAffine3> {
        self.numbers(name).as_chunks().0.iter().map(affine).collect()
    }

    pub fn words(&self, name: &str) -> Vec<String> {
        self.value(name).map(words).unwrap_or_default()
    }

    pub fn is(&self, name: &str, word: &str) -> bool {
        self.words(name) == [word]
    }

    pub fn targets(&self, name: &str) -> Vec<Self> {
        let paths = self.prim.relationship(name).targets().unwrap_or_default();
        paths.iter().filter_map(|path| self.other(&path.to_string())).collect()
    }

    /// The target that this prim or the nearest one above it names.
    pub fn inherited(&self, name: &str) -> Option<Self> {
        let parent = |it: &Self| {
            it.other(it.path().rsplit_once('/').map(|it| it.0).filter(|it| !it.is_empty())?)
        };
        std::iter::successors(Some(self.clone()), parent)
            .find_map(|it| it.targets(name).into_iter().next())
    }
}

/// USD's rows are our columns.
pub(super) fn affine(values: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(values))
}

pub(super) fn words(value: Value) -> Vec<String> {
    match value {
        Value::Token(word) => vec![word.to_string()],
        Value::String(word) => vec![word],
        Value::TokenVec(all) => all.iter().map(ToString::to_string).collect(),
        _ => Vec::new(),
    }
}

/// A quaternion gives its real part last.
pub(super) fn numbers(value: Value) -> Vec<f64> {
    macro_rules! flat {
        ($all:expr, $($part:ident)*) => { $all.iter().flat_map(|it| [$(f64::from(it.$part)),*]).collect() };
    }
    match value {
        Value::Int(it) => vec![it.into()],
        Value::Int64(it) => vec![it as f64],
        Value::Uint64(it) => vec![it as f64],
        Value::Float(it) => vec![it.into()],
        Value::Double(it) => vec![it],
        Value::FloatVec(all) => all.into_iter().map(f64::from).collect(),
        Value::Vec3f(it) => flat!([it], x y z),
        Value::Vec4f(it) => flat!([it], x y z w),
        Value::Vec2fVec(all) => flat!(all, x y),
        Value::Vec2dVec(all) => flat!(all, x y),
        Value::Vec2hVec(all) => flat!(all, x y),
        Value::Vec3fVec(all) => flat!(all, x y z),
        Value::Vec3dVec(all) => flat!(all, x y z),
        Value::Vec3hVec(all) => flat!(all, x y z),
        Value::Vec4fVec(all) => flat!(all, x y z w),
        Value::QuatfVec(all) => flat!(all, x y z w),
        Value::QuathVec(all) => flat!(all, x y z w),
        Value::Matrix4d(gf::Matrix4d(it)) => it.into(),
        Value::Matrix4dVec(all) => all.into_iter().flat_map(|it| it.0).collect(),
        _ => Vec::new(),
    }
}
