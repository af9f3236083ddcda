//! Turns round trips into cases: one for each asset in their folders and patterns.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use dcc_manifest::model::round_trip::{OWN_FORMAT, RoundTrip, format_of};
use dcc_templates::host::FORMATS;

use super::stages::Allowance;

/// One asset in one cell of the matrix.
pub struct Case {
    pub trip: RoundTrip,
    pub asset: Option<PathBuf>,
    /// The asset's path from the root, if its round trip is for many.
    pub label: Option<String>,
    pub(super) allowances: Vec<Allowance>,
}

/// One share of the assets, such as `2/4`.
#[derive(Clone, Copy)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split_once('/').map(|(a, b)| (a.trim().parse(), b.trim().parse()));
        match parts {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => {
                Ok(Self { number, count })
            }
            _ => bail!("write it as I/N, from 1/N to N/N"),
        }
    }
}

impl Case {
    pub fn id(&self) -> String {
        self.trip.id()
            + &self
                .label
                .as_ref()
                .map(|label| format!("/{}", label.trim_start_matches('/')))
                .unwrap_or_default()
    }
}

/// Gives the cases in groups that share an asset, and so its exports.
pub fn of(root: &Path, trips: &[RoundTrip], shard: Option<Shard>) -> Result<Vec<Vec<Case>>> {
    let mut groups = Vec::new();
    for cells in trips.chunk_by(|a, b| a.name == b.name) {
        let mut cases = Vec::new();
        for trip in cells {
            cases.append(&mut of_cell(root, trip)?);
        }
        cases.sort_by(|a, b| a.label.cmp(&b.label));
        for case in cases {
            match groups.last_mut().filter(|it: &&mut Vec<Case>| {
                (&it[0].trip.name, &it[0].asset) == (&case.trip.name, &case.asset)
            }) {
                Some(group) => group.push(case),
                None => groups.push(vec![case]),
            }
        }
    }
    let is_mine = |at: &usize| shard.is_none_or(|it| at % it.count + 1 == it.number);
    Ok(groups.into_iter().enumerate().filter(|(at, _)| is_mine(at)).map(|(_, it)| it).collect())
}

/// Whether it names folders, patterns or several files.
pub fn is_for_many(root: &Path, trip: &RoundTrip) -> bool {
    let is_many = |typed: &String| {
        let path = root.join(typed);
        path.is_dir() || !path.exists() && typed.contains(['*', '?', '['])
    };
    trip.assets.len() > 1 || trip.assets.iter().any(is_many)
}

fn of_cell(root: &Path, trip: &RoundTrip) -> Result<Vec<Case>> {
    super::stages::check_budgets(&trip.budgets)?;
    let case = |asset: Option<PathBuf>, label| {
        let mut trip = RoundTrip { assets: Vec::new(), ..trip.clone() };
        if trip.format == OWN_FORMAT {
            trip.format = asset.as_deref().map(format).unwrap_or_default();
        }
        let allowances = trip.allow.iter().map(|it| it.parse()).collect::<Result<_>>()?;
        Ok(Case { trip, asset, label, allowances })
    };
    if !is_for_many(root, trip) {
        return Ok(vec![case(trip.assets.first().map(|typed| root.join(typed)), None)?]);
    }
    let mut files = BTreeSet::new();
    for typed in &trip.assets {
        let mut found = find(root, typed, trip)?;
        if found.is_empty() {
            bail!("there is no asset for {} in {}", trip.id(), root.join(typed).display());
        }
        files.append(&mut found);
    }
    files.into_iter().map(|label| case(Some(root.join(&label)), Some(label))).collect()
}

fn format(path: &Path) -> String {
    format_of(&path.to_string_lossy()).unwrap_or_default()
}

/// A producer takes its own files from a folder, or else the exchange files there.
fn find(root: &Path, typed: &str, trip: &RoundTrip) -> Result<BTreeSet<String>> {
    let path = root.join(typed);
    if path.is_file() {
        return Ok([label(root, &path)].into());
    }
    let starts = match path.exists() {
        true => vec![path],
        false => {
            let pattern = Path::new(&glob::Pattern::escape(&root.to_string_lossy())).join(typed);
            let options =
                glob::MatchOptions { require_literal_leading_dot: true, ..Default::default() };
            let matches = glob::glob_with(&pattern.to_string_lossy(), options);
            matches
                .with_context(|| format!("`{typed}` is no pattern"))?
                .collect::<Result<_, _>>()?
        }
    };
    let (mut own, mut exchanged) = (BTreeSet::new(), BTreeSet::new());
    for start in starts {
        let is_shown = |it: &walkdir::DirEntry| {
            it.depth() == 0 || !it.file_name().to_string_lossy().starts_with('.')
        };
        for entry in walkdir::WalkDir::new(&start).into_iter().filter_entry(is_shown) {
            let entry = entry.with_context(|| format!("cannot list {}", start.display()))?;
            let format = format(entry.path());
            let (is_own, is_exchanged) = match &trip.producer {
                _ if entry.path().is_dir() => continue,
                Some(host) => (
                    host.documents.contains(&&*format),
                    FORMATS.contains(&&*format) && host.formats.contains(&&*format),
                ),
                None if trip.format == OWN_FORMAT => {
                    (trip.verifier.formats.contains(&&*format), false)
                }
                None => (format == trip.format, false),
            };
            own.extend(is_own.then(|| label(root, entry.path())));
            exchanged.extend(is_exchanged.then(|| label(root, entry.path())));
        }
    }
    Ok(if own.is_empty() { exchanged } else { own })
}

/// The same on every system, so that shards agree.
fn label(root: &Path, path: &Path) -> String {
    let short: PathBuf = path.strip_prefix(root).unwrap_or(path).components().collect();
    short
        .strip_prefix(".")
        .unwrap_or(&short)
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
