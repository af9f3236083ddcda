//! `dcc-skills init`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use dcc_studio::project::generate::Run;
use dcc_studio::project::init::{Scaffold, Wanted, init};

use crate::{Global, Outcome, generate, report};

#[derive(clap::Args)]
pub struct Args {
    /// The repository's folder. Files that it has already are kept
    dir: PathBuf,
    /// An application that the skills are for; may be repeated
    #[arg(long, value_name = "H", required = true, num_args = 1.., value_delimiter = ',')]
    host: Vec<String>,
    /// Add a crate with an operation written in Rust
    #[arg(long)]
    rust: bool,
    /// Check every asset in this folder of the repository, in CI too
    #[arg(long, value_name = "FOLDER")]
    gate: Option<String>,
    /// Where the repository gets dcc-skills: a checkout, a wheel or a git URL [default: the repository variable DCC_SKILLS_SOURCE]
    #[arg(long, value_name = "S")]
    source: Option<String>,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    ensure!(global.project.is_none(), "`init` takes its folder as DIR, and no --project");
    let wanted = Wanted {
        folder: &args.dir,
        hosts: &args.host,
        has_crate: args.rust,
        gate: args.gate.as_deref(),
        source: args.source.as_deref(),
    };
    let Scaffold { created, kept, notes, run } = match init(&wanted)? {
        Ok(scaffold) => scaffold,
        Err(errors) => {
            generate::print(&Run::refused(errors), global.json);
            return Ok(Outcome::Findings);
        }
    };
    if !global.json {
        created.iter().for_each(|(path, _)| anstream::println!("created  {path} (yours to edit)"));
        kept.iter().for_each(|path| anstream::println!("kept     {path} (it exists already)"));
    }
    let mut run = run?;
    if global.json {
        run.count_in(created);
        let mut result = generate::to_json(&run);
        (result["kept"], result["notes"]) = (kept.into(), notes.into());
        report::json(&result);
    } else {
        generate::print(&run, false);
        notes.iter().for_each(|note| anstream::println!("\nnote: {note}"));
        if !run.has_errors() {
            anstream::println!(
                "\nNext: run `dcc-skills test` in {}, commit all of it, and make the example your own.",
                args.dir.display()
            );
        }
    }
    Ok(Outcome::clean_if(!run.has_errors()))
}
