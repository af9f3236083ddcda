//! Emits a checked project's files in memory, and compares them with those on disk.
//!
//! This crate is the inside of `dcc-skills` and `dcc-derive`, which pin its exact version. Its
//! Rust API changes without notice.

#[cfg(feature = "emit")]
pub mod emit;
mod markdown;
#[cfg(feature = "emit")]
pub mod plan;
pub mod rust;
