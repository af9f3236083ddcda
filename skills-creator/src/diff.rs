//! `dcc-skills diff`.

use std::path::PathBuf;

use anyhow::Result;
use dcc_studio::assets::Reader;
use dcc_studio::verify::Judged;
use dcc_studio::verify::output::line;
use serde_json::json;

use crate::{Global, Outcome, report};

#[derive(clap::Args)]
pub struct Args {
    /// An exchange file, a scene of Blender, Godot or GIMP, or a stored inventory
    #[arg(value_name = "A")]
    before: PathBuf,
    /// The same, to compare with it
    #[arg(value_name = "B")]
    after: PathBuf,
    /// Write one HTML page, with a picture of each if Blender is installed
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let mut reader = Reader::default();
    let before = reader.open(&args.before)?;
    let differences = before.diff(&reader.open(&args.after)?, "");
    let faults = differences.iter().filter(|it| !it.expected).count();
    if global.json {
        report::json(&json!({"differences": differences}));
    } else {
        differences.iter().for_each(|it| anstream::println!("{}", line(it, false)));
        match faults {
            0 => anstream::println!("the same"),
            _ => anstream::println!("{}", report::count(faults, "difference")),
        }
    }
    if args.report.is_some() {
        let id = format!("{} and {}", args.before.display(), args.after.display());
        let mut result = Judged::of_diff(id, differences);
        for (end, path) in [&args.before, &args.after].into_iter().enumerate() {
            result.add_picture(end, reader.draw(path, &before));
        }
        report::trips::write(args.report.as_deref(), "report.html", &[result])?;
    }
    Ok(Outcome::clean_if(faults == 0))
}
