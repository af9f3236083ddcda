//! Shares the assets out among workers, each with hosts of its own.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::Result;
use dcc_manifest::model::Project;
use dcc_templates::host::Host;

use super::cache::Cache;
use super::cases::Case;
use super::hosts::Hosts;
use super::runner::Runner;
use super::{Event, Judged, Options};
use crate::process::signals::is_interrupted;

/// For a host that is slow to start an import, a batch doubles from the first to the second, so
/// that results come early and the starts stay few.
const BATCH: [usize; 2] = [8, 64];

pub struct Work<'a> {
    pub project: Option<&'a Project>,
    pub options: &'a Options,
    pub root: &'a Path,
    pub variables: &'a [(&'static str, String)],
    pub cache: Option<Cache>,
    pub tell: &'a (dyn Fn(Event) + Sync),
}

/// What the workers share.
struct Shared<'a> {
    waiting: Mutex<VecDeque<&'a [Case]>>,
    workers: usize,
    /// Asked of a running host once.
    identities: BTreeMap<&'a str, OnceLock<Option<String>>>,
}

/// A case's result, or why its set-up cannot run.
pub type Done<'a> = (&'a Case, Result<Judged, String>);

fn applications(case: &Case) -> impl Iterator<Item = &Host> {
    case.trip.producer.iter().chain([&case.trip.verifier]).filter(|host| host.is_application())
}

impl Work<'_> {
    /// In any order. After an interruption, only what was finished.
    pub fn run<'a>(&self, groups: &'a [Vec<Case>]) -> Result<Vec<Done<'a>>> {
        let hosts = groups.iter().flatten().flat_map(applications);
        let shared = Shared {
            waiting: Mutex::new(groups.iter().map(Vec::as_slice).collect()),
            workers: self.options.jobs.min(groups.len()),
            identities: hosts.map(|host| (&*host.id, OnceLock::new())).collect(),
        };
        let shared = &shared;
        std::thread::scope(|scope| {
            let workers = Vec::from_iter(
                (0..shared.workers).map(|number| scope.spawn(move || self.work(number, shared))),
            );
            let joined = workers
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            Ok(joined.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
        })
    }

    fn work<'a>(&self, number: usize, shared: &Shared<'a>) -> Result<Vec<Done<'a>>> {
        let hosts = Hosts::new(self.project, self.options, self.root, self.variables)?;
        let mut runner = Runner { hosts, options: self.options, tell: self.tell };
        let (mut done, mut most) = (Vec::new(), BATCH[0]);
        let mut finish = |case, result: Result<Judged, String>| {
            (self.tell)(Event::Done(case, result.as_ref().ok()));
            done.push((case, result));
        };
        loop {
            let (mut batch, mut assets): (Vec<&Case>, _) = (Vec::new(), 0);
            while let Some((group, left)) = shared.next() {
                for case in group {
                    match self.recall(case, number, shared, &mut runner.hosts) {
                        Some(result) => finish(case, Ok(result)),
                        None => batch.push(case),
                    }
                }
                assets += usize::from(batch.last().is_some_and(|it| it.asset == group[0].asset));
                let is_slow = batch.iter().any(|case| case.trip.verifier.imports_in_batches);
                // Other workers still get their share of the rest.
                if assets > 0
                    && (!is_slow || assets >= most || assets * (shared.workers - 1) >= left.max(1))
                {
                    break;
                }
            }
            most = BATCH[1].min(2 * most);
            let outcomes = match runner.run(&batch) {
                _ if batch.is_empty() => break,
                Err(_) if is_interrupted() => break,
                outcomes => outcomes?,
            };
            for (case, outcome) in batch.into_iter().zip(outcomes) {
                if let Some((cache, (result, Some(files)))) =
                    self.cache.as_ref().zip(outcome.as_ref().ok())
                    && let Some(hosts) = shared.identities(case, 0, &mut runner.hosts)
                {
                    cache.put(case, self.options, hosts, files, result);
                }
                finish(case, outcome.map(|(result, _)| result));
            }
        }
        Ok(done)
    }

    fn recall(
        &self,
        case: &Case,
        number: usize,
        shared: &Shared,
        hosts: &mut Hosts,
    ) -> Option<Judged> {
        let entry = self.cache.as_ref()?.get(case, self.options)?;
        (shared.identities(case, number, hosts)? == entry.hosts).then(|| entry.into_result())
    }
}

impl<'a> Shared<'a> {
    /// With how many are left.
    fn next(&self) -> Option<(&'a [Case], usize)> {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        Some((waiting.pop_front().filter(|_| !is_interrupted())?, waiting.len()))
    }

    /// Each worker begins with another host, so that they start side by side.
    fn identities(&self, case: &Case, first: usize, hosts: &mut Hosts) -> Option<Vec<String>> {
        let mut of = |host: &Host| {
            self.identities[&*host.id].get_or_init(|| hosts.identity(host).ok()).clone()
        };
        applications(case).nth(first % 2).map(&mut of);
        applications(case).map(of).collect()
    }
}
