//! Reads dcc-skills manifests, checks them into one model, and emits files from it in memory.
//!
//! This crate is the inside of `dcc-skills`, `dcc-derive` and `dcc-ops`, which pin its exact
//! version. Its Rust API is not for other programs, and changes without notice.

// Without the emitters, much of the model is built and never read.
#![cfg_attr(not(feature = "generate"), allow(dead_code))]

#[cfg(feature = "generate")]
pub mod adopt;
#[cfg(feature = "generate")]
pub mod breaking;
#[cfg(feature = "generate")]
pub mod check;
mod comments;
pub mod config;
pub mod contract;
pub mod crates;
mod diagnostic;
#[cfg(feature = "generate")]
pub mod emit;
#[cfg(feature = "generate")]
pub mod handwritten;
pub mod host;
#[cfg(feature = "generate")]
pub mod index;
pub mod lift;
mod lower;
mod markdown;
pub mod model;
pub mod names;
pub mod paths;
#[cfg(feature = "generate")]
pub mod plan;
mod project;
#[cfg(feature = "generate")]
mod render;
pub mod round_trip;
#[cfg(feature = "rust")]
pub mod rust;
#[cfg(feature = "generate")]
mod scripts;
mod source;
mod syntax;
mod yaml;

pub use diagnostic::{Diagnostic, Diagnostics, nearest, suggest};
pub use lower::Standard;
pub use lower::schemas::scene_stats as scene_stats_schema;
pub use syntax::keywords::constraint_names;
#[cfg(feature = "generate")]
pub use syntax::schema::{manifest_schema, project_schema};
