//! Compares the source with the file, and the file with what was imported.

use std::str::FromStr;

use anyhow::{Context, Result, bail};
use dcc_contract::hint::suggest;
use dcc_ops::{Asset, Difference, Kind};
use glob::Pattern;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Source,
    Export,
    Import,
}

#[derive(Serialize)]
pub struct Staged {
    #[serde(flatten)]
    pub difference: Difference,
    pub stage: Stage,
    /// The round trip accepts it.
    pub allowed: bool,
}

/// One entry of `--allow`.
pub struct Allowance {
    kind: String,
    subject: Pattern,
}

impl Stage {
    pub fn name(self) -> &'static str {
        ["source", "export", "import"][self as usize]
    }
}

impl Staged {
    pub fn is_fault(&self) -> bool {
        !self.difference.expected && !self.allowed
    }
}

impl FromStr for Allowance {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (kind, pattern) = text.split_once(':').unwrap_or((text, "*"));
        let (kind, pattern) = (kind.trim().to_lowercase(), pattern.trim());
        if !Kind::NAMES.contains(&&*kind) {
            bail!(
                "cannot allow `{text}`: `{kind}` is no kind of difference; {}",
                suggest(&kind, Kind::NAMES)
            );
        }
        let subject = Pattern::new(pattern).with_context(|| format!("cannot allow `{text}`"))?;
        Ok(Self { kind, subject })
    }
}

impl Allowance {
    pub fn covers(&self, difference: &Difference) -> bool {
        let subject = &difference.subject;
        self.kind == difference.kind.name()
            && (self.subject.matches(subject) || self.subject.as_str() == subject)
    }
}

/// The three forms of an asset, as far as they could be had.
pub(super) fn compare(
    [source, file, imported]: [Option<&Asset>; 3],
    allowed: &[Allowance],
) -> Vec<Staged> {
    let between = |before: Option<&Asset>, after: Option<&Asset>, when| {
        before.zip(after).map(|(before, after)| before.diff(after, when)).unwrap_or_default()
    };
    let stages = [
        (Stage::Source, source.or(file).map(Asset::faults).unwrap_or_default()),
        (Stage::Export, between(source, file, " on export")),
        (Stage::Import, between(file, imported, " on import")),
    ];
    let staged = stages.into_iter().flat_map(|(stage, differences)| {
        differences.into_iter().map(move |difference| {
            let allowed = !difference.expected && allowed.iter().any(|it| it.covers(&difference));
            Staged { difference, stage, allowed }
        })
    });
    let mut all = Vec::from_iter(staged);
    all.sort_by_key(|it| !it.is_fault());
    all
}
