//! `dcc-skills inspect`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use dcc_ops::Error;
use dcc_ops::provider::Files;
use dcc_studio::assets::Reader;
use serde_json::{Value, json};

use crate::{Global, Outcome, report};

#[derive(clap::Args)]
pub struct Args {
    /// FBX, OBJ, glTF, GLB, USD, STL, PLY or PSD files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// List all that each holds, and also read Blender's, Godot's and GIMP's own files
    #[arg(long)]
    inventory: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    if args.inventory {
        return Ok(inventories(&args.files, global.json));
    }
    let (mut rows, mut failures) = (Vec::new(), 0);
    for path in &args.files {
        let outcome = Files::inspect(path).map(|stats| json!(stats));
        failures += usize::from(outcome.is_err());
        match (outcome, global.json) {
            (Ok(stats), true) => anstream::println!("{stats}"),
            (Ok(stats), false) => rows.push(row(path, &stats)),
            (Err(error), true) => anstream::println!("{}", json!({"error": error})),
            (Err(error), false) => anstream::eprintln!("error: {error}"),
        }
    }
    if !rows.is_empty() {
        report::table(
            &["FILE", "OBJECTS", "VERTICES", "MESH", "TRIANGLES", "SIZE"],
            rows.into_iter(),
        );
    }
    Ok(Outcome::clean_if(failures == 0))
}

pub fn taster(file: &Path) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap_or_default());
    command.args(["taste", "--"]).arg(file);
    command
}

fn inventories(files: &[PathBuf], as_json: bool) -> Outcome {
    let (mut reader, mut failures) = (Reader::default(), 0);
    for path in files {
        let outcome = reader.open(path);
        failures += usize::from(outcome.is_err());
        match (outcome, as_json) {
            (Ok(asset), true) => anstream::println!("{}", json!(asset.inventory())),
            // Git's name for a lone file is another each time.
            (Ok(asset), false) if files.len() == 1 => anstream::print!("{}", asset.inventory()),
            (Ok(asset), false) => anstream::println!("# {}\n{}", path.display(), asset.inventory()),
            (Err(error), true) => anstream::println!("{}", json!({"error": Error::failed(error)})),
            (Err(error), false) => anstream::eprintln!("error: {error:#}"),
        }
    }
    Outcome::clean_if(failures == 0)
}

fn row(path: &Path, stats: &Value) -> Vec<String> {
    let extra = &stats["extra"];
    let side = |axis: usize| {
        Some(format!(
            "{:.3}",
            extra["bounding_box"]["max"][axis].as_f64()?
                - extra["bounding_box"]["min"][axis].as_f64()?
        ))
    };
    let metres = (0..3).map(side).collect::<Option<Vec<_>>>().map(|sides| sides.join(" x ") + " m");
    let pixels = extra.get("width").map(|width| format!("{width} x {} px", extra["height"]));
    vec![
        path.display().to_string(),
        stats["object_count"].to_string(),
        stats["vertex_count"].to_string(),
        if stats["has_mesh"] == true { "yes" } else { "no" }.into(),
        extra.get("triangle_count").map_or("-".into(), Value::to_string),
        metres.or(pixels).unwrap_or("-".into()),
    ]
}
