//! Compares the source with the file, and the file with what was imported.

use std::collections::BTreeMap;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use dcc_contract::hint::suggest;
use dcc_ops::{Asset, Difference, Kind};
use glob::Pattern;
use serde::{Deserialize, Serialize};

use super::Case;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Source,
    Export,
    Import,
}

#[derive(Clone, Serialize, Deserialize)]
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

pub(super) fn check_budgets(budgets: &BTreeMap<String, f64>) -> Result<()> {
    match budgets.keys().find(|name| !Asset::BUDGETS.contains(&name.as_str())) {
        Some(name) => bail!("there is no budget `{name}`: {}", suggest(name, Asset::BUDGETS)),
        None => Ok(()),
    }
}

pub(super) fn of_source(asset: &Asset, case: &Case, is_compared: bool) -> Vec<(Stage, Difference)> {
    let over = case.trip.budgets.iter().flat_map(|(name, limit)| asset.over_budget(name, *limit));
    let faults = if is_compared { asset.faults() } else { Vec::new() };
    faults.into_iter().chain(over).map(|it| (Stage::Source, it)).collect()
}

pub(super) fn between(stage: Stage, before: &Asset, after: &Asset) -> Vec<(Stage, Difference)> {
    before.diff(after, &format!(" on {}", stage.name())).into_iter().map(|it| (stage, it)).collect()
}

/// Those that fail the case come first.
pub(super) fn staged(
    differences: Vec<(Stage, Difference)>,
    allowances: &[Allowance],
) -> Vec<Staged> {
    let mut all = Vec::from_iter(differences.into_iter().map(|(stage, difference)| {
        let allowed = !difference.expected && allowances.iter().any(|it| it.covers(&difference));
        Staged { difference, stage, allowed }
    }));
    all.sort_by_key(|it| !it.is_fault());
    all
}
