//! An asset's way from one host to another, as `dcc-skills.yaml` or a command line asks for it.

use std::collections::BTreeMap;
use std::path::Path;

use dcc_contract::hint::suggest;
use dcc_templates::host::{FILES, FORMATS, Host};

use super::step::Step;
use crate::names::VERIFIER_OPERATION;
pub use crate::syntax::config::Compare;

/// A producer exports by the first of these that it has.
pub const EXPORTS: [&str; 3] = ["io.export_file", "io.export_fbx", "image.export"];

pub const DEFAULT_TOLERANCE: f64 = 0.05;

/// In place of a format: each exported file travels in its own.
pub const OWN_FORMAT: &str = "any";

/// One cell of the matrix.
#[derive(Clone, Debug)]
pub struct RoundTrip {
    /// The declaration that it belongs to, if any.
    pub name: Option<String>,
    /// Without one, `asset` is an exported file, and the `files` host gives the reference.
    pub producer: Option<Host>,
    pub verifier: Host,
    pub format: String,
    /// Files, folders and patterns, relative to the project's root or absolute.
    pub assets: Vec<String>,
    pub steps: Vec<Step>,
    pub tolerance: f64,
    pub compare: Compare,
    /// Differences to accept, each as `KIND` or `KIND:PATTERN`.
    pub allow: Vec<String>,
    pub budgets: BTreeMap<String, f64>,
    pub is_strict: bool,
}

/// The format that a file's name says, in lower case.
pub fn format_of(path: &str) -> Option<String> {
    let extension = Path::new(path).extension()?.to_str()?.to_lowercase();
    Some(match extension.as_str() {
        "usda" | "usdc" | "usdz" => "usd".into(),
        "psb" => "psd".into(),
        _ => extension,
    })
}

pub fn verifier_key(format: &str) -> String {
    format!("{format}_verifier.{VERIFIER_OPERATION}")
}

pub fn is_verifier(key: &str) -> bool {
    key.rsplit('.').next() == Some(VERIFIER_OPERATION)
}

/// The format of a round trip that names none.
pub fn usual_format(producer: Option<&Host>, assets: &[String]) -> String {
    match producer {
        Some(host) => host.formats.first().unwrap_or(&"fbx").to_string(),
        None => only_format(assets).unwrap_or(OWN_FORMAT.into()),
    }
}

/// The format of one exported file, or of a pattern for such files.
fn only_format(assets: &[String]) -> Option<String> {
    let [only] = assets else { return None };
    format_of(only).filter(|format| FORMATS.contains(&format.as_str()))
}

impl RoundTrip {
    /// Such as `props/blender-godot-fbx`.
    pub fn id(&self) -> String {
        let producer = self.producer.as_ref().map_or(FILES, |host| &host.id);
        let declared = self.name.as_ref().map(|name| format!("{name}/")).unwrap_or_default();
        format!("{declared}{producer}-{}-{}", self.verifier.id, self.format)
    }

    /// What makes it impossible, and the fix.
    pub fn fault(&self) -> Option<(String, String)> {
        let format = self.format.as_str();
        if let Some(host) = self.producer.iter().chain([&self.verifier]).find(|host| {
            !host.formats.contains(&format) && (format != OWN_FORMAT || self.producer.is_some())
        }) {
            let fix = if host.formats.is_empty() {
                "it has no formats".into()
            } else {
                suggest(format, host.formats.iter().copied())
            };
            return Some((format!("{} does not handle `{format}`", host.title), fix));
        }
        let (problem, fix) = match (&self.producer, &self.assets[..]) {
            (Some(host), _) if !host.is_application() => (
                "only an application can be a producer",
                "for a file that is exported already, give `asset` and no producer",
            ),
            (None, []) => {
                ("there is nothing to verify", "give a producer, or an exported file as `asset`")
            }
            (None, _) if !self.steps.is_empty() => {
                ("steps need a host to run in", "give a producer")
            }
            (None, assets) if only_format(assets).is_some_and(|own| own != format) => {
                ("an exported file has one format, its own", "leave the format out")
            }
            _ => return None,
        };
        Some((problem.into(), fix.into()))
    }
}
