//! `dcc-skills breaking`.

use anyhow::Result;
use dcc_lint::breaking::Change;
use dcc_studio::project::breaking::compare;
use serde_json::{Value, json};

use crate::{Global, Outcome, report};

#[derive(clap::Args)]
pub struct Args {
    /// What callers have now: a git ref such as `origin/main`, or a folder
    #[arg(long, value_name = "REF")]
    against: String,
    /// An operation's key, or a tool's name, that may break; may be repeated
    #[arg(long, value_name = "KEY", value_delimiter = ',')]
    allow: Vec<String>,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let changes = compare(&global.folder()?, &args.against)?;
    let (is_new, changes) = (changes.is_none(), changes.unwrap_or_default());
    let names = |change: &Change, name: &String| change.key == *name || change.tools.contains(name);
    let is_allowed = |change: &&Change| args.allow.iter().any(|name| names(change, name));
    let (allowed, breaks): (Vec<_>, Vec<_>) = changes.iter().partition(is_allowed);
    for name in args.allow.iter().filter(|name| !changes.iter().any(|change| names(change, name))) {
        anstream::eprintln!("warning: `--allow {name}` allows nothing");
    }
    if global.json {
        let described = |changes: &[&Change]| -> Value {
            let each = changes.iter().map(|change| {
                let mut finding = change.diagnostic.to_json();
                (finding["key"], finding["hosts"]) = (json!(change.key), json!(change.hosts));
                finding
            });
            each.collect()
        };
        report::json(&json!({"findings": described(&breaks), "allowed": described(&allowed)}));
    } else {
        breaks
            .iter()
            .for_each(|change| anstream::println!("{}\n", report::render(&change.diagnostic)));
        allowed
            .iter()
            .for_each(|change| anstream::println!("allowed  {}", change.diagnostic.message));
        match breaks.len() {
            0 if is_new => {
                anstream::println!("{} has no operations to break.", args.against)
            }
            0 => anstream::println!("Nothing breaks a caller of {}.", args.against),
            count => anstream::println!(
                "{}. `--allow KEY` accepts an operation's.",
                report::count(count, "breaking change")
            ),
        }
    }
    Ok(Outcome::clean_if(breaks.is_empty()))
}
