//! An asset's way from one host to another, as `dcc-skills.yaml` or a command line asks for it.

use std::path::Path;

use dcc_contract::hint::suggest;
use dcc_templates::host::{FILES, Host};

use super::step::Step;
use crate::names::VERIFIER_OPERATION;
pub use crate::syntax::config::Compare;

/// A producer exports by the first of these that it has.
pub const EXPORTS: [&str; 3] = ["io.export_file", "io.export_fbx", "image.export"];

pub const DEFAULT_TOLERANCE: f64 = 0.05;

/// One cell of the matrix.
#[derive(Clone, Debug)]
pub struct RoundTrip {
    /// The declaration that it belongs to, if any.
    pub name: Option<String>,
    /// Without one, `asset` is an exported file, and the `files` host gives the reference.
    pub producer: Option<Host>,
    pub verifier: Host,
    pub format: String,
    /// Relative to the project's root, or absolute.
    pub asset: Option<String>,
    pub steps: Vec<Step>,
    pub tolerance: f64,
    pub compare: Compare,
    /// Differences to accept, each as `KIND` or `KIND:PATTERN`.
    pub allow: Vec<String>,
}

/// The format that a file's name says, in lower case.
pub fn format_of(path: &str) -> Option<String> {
    let extension = Path::new(path).extension()?.to_str()?.to_lowercase();
    Some(match extension.as_str() {
        "usda" | "usdc" => "usd".into(),
        "psb" => "psd".into(),
        _ => extension,
    })
}

pub fn is_verifier(key: &str) -> bool {
    key.rsplit('.').next() == Some(VERIFIER_OPERATION)
}

/// The format of a round trip that names none.
pub fn usual_format(producer: Option<&Host>, asset: Option<&str>) -> String {
    let own = producer.map_or_else(
        || asset.and_then(format_of),
        |host| host.formats.first().map(|format| format.to_string()),
    );
    own.unwrap_or("fbx".into())
}

impl RoundTrip {
    /// Such as `props/blender-godot-fbx`.
    pub fn id(&self) -> String {
        let producer = self.producer.as_ref().map_or(FILES, |host| &host.id);
        let declared = self.name.as_ref().map(|name| format!("{name}/")).unwrap_or_default();
        format!("{declared}{producer}-{}-{}", self.verifier.id, self.format)
    }

    pub fn verifier_key(&self) -> String {
        format!("{}_verifier.{}", self.format, VERIFIER_OPERATION)
    }

    /// What makes it impossible, and the fix.
    pub fn fault(&self) -> Option<(String, String)> {
        let format = self.format.as_str();
        if let Some(host) = self
            .producer
            .iter()
            .chain([&self.verifier])
            .find(|host| !host.formats.contains(&format))
        {
            let fix = if host.formats.is_empty() {
                "it has no formats".into()
            } else {
                suggest(format, host.formats.iter().copied())
            };
            return Some((format!("{} does not handle `{format}`", host.title), fix));
        }
        let (problem, fix) = match (&self.producer, &self.asset) {
            (Some(host), _) if !host.is_application() => (
                "only an application can be a producer",
                "for a file that is exported already, give `asset` and no producer",
            ),
            (None, None) => {
                ("there is nothing to verify", "give a producer, or an exported file as `asset`")
            }
            (None, _) if !self.steps.is_empty() => {
                ("steps need a host to run in", "give a producer")
            }
            (None, Some(asset)) if format_of(asset).as_deref() != Some(format) => {
                ("an exported file has one format, its own", "leave the format out")
            }
            _ => return None,
        };
        Some((problem.into(), fix.into()))
    }
}
