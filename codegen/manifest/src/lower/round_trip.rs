//! Checks the declared round trips, and lists of steps.

use std::path::Path;

use crate::diagnostic::Diagnostics;
use crate::model::Step;
use crate::model::config::Config;
use crate::model::round_trip::{DEFAULT_TOLERANCE, RoundTrip, usual_format};
use crate::source::Source;
use crate::syntax::{FromYaml, List, Word, listed, require};
use crate::{syntax, yaml};

/// Reads a file that holds a list of `call` and `params`.
pub fn read_steps(path: &str, out: &mut Diagnostics) -> Option<Vec<Step>> {
    let source = out.ok(Source::read(Path::new(""), path))?;
    let given =
        List::<syntax::manifest::Step>::read(&yaml::parse(&source, source.text.len(), out)?, out)?;
    Some(super::steps(&given.0, out)).filter(|_| !out.has_errors())
}

impl RoundTrip {
    pub fn lower(
        name: &Word,
        given: &syntax::config::RoundTrip,
        config: &Config,
        out: &mut Diagnostics,
    ) -> Vec<Self> {
        let errors = out.error_count();
        require(
            &given.node,
            "verifier",
            &name.span,
            "a round trip",
            "add `verifier: files`, or a list of hosts",
            out,
        );
        let producer =
            given.producer.as_ref().and_then(|host| config.find_host(host, &host.span, out));
        let verifiers = config.find_hosts(&given.verifier, out).unwrap_or_default();
        let steps = super::steps(listed(&given.steps), out);
        let assets =
            Vec::from_iter(listed(&given.asset).iter().map(|path| path.replace('\\', "/")));
        let typed = listed(&given.format).iter().flat_map(|formats| formats.split(','));
        let mut formats: Vec<_> = typed.map(|format| format.trim().to_lowercase()).collect();
        if formats.is_empty() {
            formats.push(usual_format(producer.as_ref(), &assets));
        }
        let cells = formats
            .iter()
            .flat_map(|format| verifiers.iter().map(move |verifier| (format, verifier)));
        let cells = cells.map(|(format, verifier)| Self {
            name: Some(name.value.clone()),
            producer: producer.clone(),
            verifier: verifier.clone(),
            format: format.clone(),
            assets: assets.clone(),
            steps: steps.clone(),
            tolerance: given.tolerance.as_ref().map_or(DEFAULT_TOLERANCE, |share| share.0),
            compare: given.compare.as_deref().copied().unwrap_or_default(),
            budgets: given
                .budgets
                .iter()
                .flat_map(|it| &it.0)
                .map(|(name, limit)| (name.value.clone(), limit.0))
                .collect(),
            is_strict: given.strict.as_deref().copied().unwrap_or_default(),
            allow: listed(&given.allow).iter().map(|entry| entry.to_string()).collect(),
        });
        let (cells, is_readable): (Vec<_>, _) = (cells.collect(), out.error_count() == errors);
        for (problem, fix) in cells.iter().filter_map(Self::fault).filter(|_| is_readable) {
            out.error("invalid-value", &name.span, problem, fix);
        }
        cells
    }
}
