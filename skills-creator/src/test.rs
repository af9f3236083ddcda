//! `dcc-skills test`.

use std::ffi::OsString;

use anyhow::Result;
use dcc_studio::project;
use dcc_studio::test::{Options, Test, Tested, Verdict, test};
use serde_json::json;

use crate::{Global, Outcome, report};

#[derive(clap::Args)]
pub struct Args {
    /// Only this host's skills
    #[arg(long, value_name = "H")]
    host: Option<String>,
    /// The interpreter [default: the Python on PATH]
    #[arg(long, value_name = "PATH")]
    python: Option<OsString>,
    /// Also run each operation's examples, in a private copy of its host
    #[arg(long)]
    live: bool,
    /// Fail if a stub has not been filled in
    #[arg(long)]
    strict: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let project = match project::load(&global.root()?) {
        Ok(project) => project,
        Err(faults) => {
            match global.json {
                true => report::json(&json!({"findings": report::findings(&faults.diagnostics)})),
                false => report::diagnostics(&faults.diagnostics),
            }
            return Ok(Outcome::Findings);
        }
    };
    let options =
        Options { host: args.host.as_deref(), python: args.python.clone(), is_live: args.live };
    let tests = match test(&project, &options)? {
        Tested::Ran(tests) => tests,
        Tested::Stale(path) => {
            anstream::eprintln!(
                "{path} is out of date, so no test was run. Run `dcc-skills generate`."
            );
            return Ok(Outcome::Findings);
        }
    };
    let count = |verdict| tests.iter().filter(|test| test.outcome == verdict).count();
    let operations = || tests.chunk_by(|a, b| (&a.skill, &a.key) == (&b.skill, &b.key));
    let stubs =
        operations().filter(|tests| tests.iter().any(|test| test.outcome == Verdict::Stub)).count();
    let [passed, failed, skipped] = [Verdict::Passed, Verdict::Failed, Verdict::Skipped].map(count);
    if global.json {
        report::json(
            &json!({"passed": passed, "failed": failed, "skipped": skipped, "stubs": stubs, "tests": tests}),
        );
    } else {
        operations().for_each(print_operation);
        anstream::println!(
            "\n{passed} passed, {failed} failed, {skipped} skipped; {}",
            report::count(stubs, "unfilled stub")
        );
    }
    Ok(Outcome::clean_if(failed == 0 && !(args.strict && stubs > 0)))
}

fn print_operation(tests: &[Test]) {
    let has = |verdict| tests.iter().any(|test| test.outcome == verdict);
    let (mark, note) = match (has(Verdict::Failed), has(Verdict::Stub)) {
        (true, _) => ("FAILED", String::new()),
        (false, true) => ("stub", ": not filled in".into()),
        (false, false) => (
            "ok",
            format!(
                ": {} passed",
                tests.iter().filter(|test| test.outcome == Verdict::Passed).count()
            ),
        ),
    };
    anstream::println!(
        "{mark:<7} {} {}{note}",
        tests[0].skill,
        tests[0].key.as_deref().unwrap_or_default()
    );
    for test in tests {
        let detail = test.detail.replace('\n', "\n          ");
        match test.outcome {
            Verdict::Failed => anstream::println!("        {}\n          {detail}", test.test),
            Verdict::Skipped => {
                anstream::println!("        skipped {}\n          {detail}", test.test)
            }
            Verdict::Passed | Verdict::Stub => {}
        }
    }
}
