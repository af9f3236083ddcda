//! The hosts' records, and the templates and host-side sources that dcc-skills embeds.
//!
//! This crate is the inside of `dcc-skills`. Its API changes without notice.

pub mod host;
#[path = "../hosts/mod.rs"]
mod hosts;
mod record;

/// A file's path and its text.
pub type File = (&'static str, &'static str);

static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

pub fn file(path: &str) -> Option<&'static str> {
    FILES.iter().find(|(own, _)| *own == path).map(|(_, text)| *text)
}

/// The files under one of this crate's folders, with paths relative to that folder.
pub fn under(folder: &str) -> impl Iterator<Item = File> + use<> {
    let start = format!("{folder}/");
    FILES.iter().filter_map(move |(path, text)| Some((path.strip_prefix(&start)?, *text)))
}

/// The program that `dcc-skills test` gives to Python.
pub const PYTHON_TEST_REPORTER: &str = include_str!("../runtime/report_tests.py");
