//! Reads a dcc-skills project, and checks it into one model: `yaml`, `syntax`, `lower`, `model`.
//!
//! This crate is the inside of `dcc-skills`, `dcc-derive` and `dcc-ops`, which pin its exact
//! version. Its Rust API changes without notice.

pub mod diagnostic;
pub mod lift;
pub mod lower;
pub mod model;
pub mod names;
pub mod paths;
mod project;
pub mod read;
pub mod source;
pub mod syntax;
pub mod yaml;
