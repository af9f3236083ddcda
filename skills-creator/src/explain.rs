//! `dcc-skills explain`.

use anyhow::Result;
use dcc_lint::check::rules;
use dcc_lint::check::rules::Rule;
use serde_json::{Value, json};

use crate::{Global, Outcome, report};

#[derive(clap::Args)]
pub struct Args {
    /// A rule's id, as in `error[merge-key]` [default: list them all]
    #[arg(value_parser = rule_id)]
    rule: Option<String>,
}

pub fn rule_id(id: &str) -> Result<String, String> {
    rules::find(id)
        .map(|_| id.into())
        .ok_or_else(|| format!("there is no such rule; {}", rules::hint(id)))
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let to_json = |rule: &Rule| json!({"rule": rule.id, "severity": rule.severity.name(), "summary": rule.summary, "explanation": rule.explanation});
    match (args.rule.as_deref().and_then(rules::find), global.json) {
        (Some(rule), true) => report::json(&to_json(rule)),
        (None, true) => {
            report::json(&json!({"rules": rules::all().map(to_json).collect::<Value>()}))
        }
        (Some(rule), false) => {
            anstream::println!(
                "{}[{}]: {}\n\n{}",
                rule.severity.name(),
                rule.id,
                rule.summary,
                rule.explanation
            );
        }
        (None, false) => {
            let row = |rule: &Rule| {
                [rule.id, rule.severity.name(), rule.summary].map(String::from).into()
            };
            report::table(&["RULE", "SEVERITY", "SUMMARY"], rules::all().map(row));
        }
    }
    Ok(Outcome::Clean)
}
