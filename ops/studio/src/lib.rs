//! What dcc-skills does to a machine: it writes projects, starts and sets up hosts and MCP
//! clients, and verifies assets. Nothing here parses a command line, or prints.
//!
//! This crate is the inside of `dcc-skills`. Its Rust API changes without notice.

pub mod assets;
pub mod bundle;
pub mod clients;
pub mod disk;
pub mod doctor;
pub mod install;
pub mod launch;
mod pictures;
mod process;
mod programs;
pub mod project;
pub mod providers;
pub mod relay;
pub mod test;
pub mod text;
pub mod verify;
