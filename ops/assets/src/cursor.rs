//! Reads binary data without trusting the lengths in it.

use super::Reading;

pub(super) struct Cursor<'a> {
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes }
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub(super) fn take(&mut self, length: u64) -> Reading<&'a [u8]> {
        let split = usize::try_from(length).ok().and_then(|at| self.rest.split_at_checked(at));
        let (taken, rest) = split.ok_or_else(|| {
            let left = self.rest.len();
            format!("it is cut off or corrupt: {length} bytes should follow where {left} are left")
        })?;
        self.rest = rest;
        Ok(taken)
    }

    pub(super) fn big_endian(&mut self, width: u64) -> Reading<u64> {
        Ok(self.take(width)?.iter().fold(0, append))
    }

    pub(super) fn little_endian(&mut self, width: u64) -> Reading<u64> {
        self.take(width).map(little_endian)
    }
}

pub(super) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, append)
}

fn append(value: u64, byte: &u8) -> u64 {
    (value << 8) | u64::from(*byte)
}

/// A number type of PLY or glTF.
#[derive(Clone, Copy)]
pub(super) enum Scalar {
    Signed(u8),
    Unsigned(u8),
    Float,
    Double,
}

impl Scalar {
    pub(super) fn width(self) -> u64 {
        match self {
            Self::Signed(bytes) | Self::Unsigned(bytes) => bytes.into(),
            Self::Float => 4,
            Self::Double => 8,
        }
    }

    /// The value that stands for 1, where the type holds fractions.
    pub(super) fn full(self) -> f64 {
        match self {
            Self::Signed(bytes) => ((1_u64 << (8 * bytes - 1)) - 1) as f64,
            Self::Unsigned(bytes) => ((1_u64 << (8 * bytes)) - 1) as f64,
            Self::Float | Self::Double => 1.0,
        }
    }

    pub(super) fn decode(self, bits: u64) -> f64 {
        match self {
            Self::Signed(bytes) => {
                let unused = 64 - 8 * bytes;
                ((bits << unused).cast_signed() >> unused) as f64
            }
            Self::Unsigned(_) => bits as f64,
            Self::Float => f32::from_bits(bits as u32).into(),
            Self::Double => f64::from_bits(bits),
        }
    }
}
