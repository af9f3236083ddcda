//! The round trips that a new repository starts with.

use dcc_codegen::emit::{self, yaml_scalar};
use dcc_manifest::model::round_trip::EXPORTS;
use dcc_ops::catalog;
use dcc_templates::host::{FILES, Host, Start};
use serde_json::{Value, json};

/// The hosts that a public runner can install, each with the workflow's step for that.
pub fn public() -> impl Iterator<Item = (&'static Host, &'static str)> {
    Host::built_in().iter().filter_map(|host| Some((host, host.file("ci_step.yml")?)))
}

/// The format of the host's verifier, if one comes finished.
pub fn format(host: &Host) -> Option<&'static str> {
    host.formats.first().copied().filter(|_| emit::can_count(host))
}

fn is_headless(host: &Host) -> bool {
    matches!(host.start, Start::Headless(_))
}

fn can_export(host: &Host) -> bool {
    let mut skills = catalog::project().skills().filter(|skill| skill.host == host);
    skills.any(|skill| skill.operations.iter().any(|op| EXPORTS.contains(&&*op.contract.key)))
}

/// A round trip into this host: from another of the repository's where one fits, or else from itself.
pub fn into(host: &Host, all: &[&Host]) -> Option<Value> {
    let format = format(host).filter(|_| is_headless(host))?;
    let usual = all.iter().find(|other| other.is_default && other.formats.contains(&format));
    let producer =
        if usual.is_none() && can_export(host) { &*host.id } else { &Host::default_one().id };
    // A host that only reads its own file would agree with its own mistakes.
    let verifiers = [&*host.id].into_iter().chain((producer == host.id).then_some(FILES));
    Some(json!({
        "name": yaml_scalar(&host.id),
        "producer": producer,
        "verifiers": Vec::from_iter(verifiers).join(", "),
        "format": format,
    }))
}

/// The round trip of a folder: from the first host that exports, into the last that imports that.
pub fn gate(folder: &str, all: &[&Host]) -> Value {
    let usable = || all.iter().copied().filter(|host| is_headless(host));
    let default = usable().find(|host| host.is_default);
    let producer =
        default.or_else(|| usable().find(|host| can_export(host))).unwrap_or(Host::default_one());
    let reads =
        |host: &&Host| format(host).filter(|it| producer.formats.contains(it) && *host != producer);
    let (verifier, format) = usable()
        .rev()
        .find_map(|host| Some((&*host.id, reads(&host)?)))
        .unwrap_or((FILES, producer.formats[0]));
    json!({"name": "gate", "producer": producer.id, "verifiers": verifier, "format": format, "asset": yaml_scalar(folder)})
}

/// Why a public runner cannot run the host's round trip.
pub fn limit(host: &Host) -> Option<String> {
    let title = &host.title;
    Some(match format(host) {
        None => format!("{title} has no finished verifier, so it has no round trip."),
        Some(_) if !is_headless(host) => {
            format!("{title} cannot run without a window, so it has no round trip.")
        }
        Some(_) if public().any(|(each, _)| each == host) => return None,
        Some(_) => format!(
            "{title} needs a runner of your own. CI leaves its round trips out, with a warning, \
             until the repository variable DCC_SKILLS_RUNNER holds that runner's label."
        ),
    })
}
