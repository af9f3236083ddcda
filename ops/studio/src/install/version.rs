//! A host's version, as the name of its settings folder has it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use dcc_templates::host::hook::Settings;

use crate::process::{Process, wait_until};

const ANSWER_TIME: Duration = Duration::from_secs(20);

pub type Version = Vec<u32>;

pub fn parse(text: &str) -> Option<Version> {
    text.split('.').map(|number| number.parse().ok()).collect()
}

pub fn spell(version: &Version) -> String {
    Vec::from_iter(version.iter().map(u32::to_string)).join(".")
}

/// `None` also for one that is too old.
pub fn of(program: &Path, settings: &Settings) -> Option<Version> {
    let is_supported = |version: &Version| **version >= *settings.oldest;
    let length = settings.oldest.len();
    let told = settings.tells_version.then(|| ask(program)).flatten();
    match told.and_then(|text| all_in(&text, length).next()) {
        Some(told) => Some(told).filter(is_supported),
        None => all_in(&followed(program).to_string_lossy(), length).filter(is_supported).last(),
    }
}

/// A link on PATH tells neither the version nor what lies beside the program.
pub fn followed(program: &Path) -> PathBuf {
    let real = program.canonicalize().ok().filter(|_| program.is_symlink());
    real.unwrap_or_else(|| program.into())
}

fn all_in(text: &str, length: usize) -> impl Iterator<Item = Version> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.')
        .filter_map(move |word| Some(parse(word.trim_matches('.'))?.get(..length)?.to_vec()))
}

fn ask(program: &Path) -> Option<String> {
    let mut command = Command::new(program);
    command.arg("--version").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = Process::start(command).ok()?;
    let (output, has_ended) =
        (child.take_stdout()?, wait_until(ANSWER_TIME, || child.ended().is_some()));
    drop(child);
    let bytes: Vec<u8> = std::io::BufReader::new(output).bytes().map_while(Result::ok).collect();
    has_ended.then(|| String::from_utf8_lossy(&bytes).into())
}
