//! `dcc-skills catalog`.

use anyhow::Result;
use dcc_ops::{Sessions, catalog};
use dcc_studio::providers;
use serde_json::{Value, json};

use crate::{Global, Outcome, report};

#[derive(clap::Args)]
pub struct Args {
    /// Only this host's operations
    #[arg(long, value_name = "H")]
    host: Option<String>,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let project = global.any_project()?;
    let hosts = match &args.host {
        Some(name) => vec![catalog::find_host(name, project.as_ref())?],
        None => project
            .as_ref()
            .unwrap_or_else(|| catalog::project())
            .config
            .hosts
            .iter()
            .cloned()
            .collect(),
    };
    let root = project.as_ref().map(|project| &*project.root);
    let registries = hosts
        .iter()
        .map(|host| {
            Ok((host, providers::of(host, root).registry(project.as_ref(), &Sessions::of(host))?))
        })
        .collect::<Result<Vec<_>>>()?;
    let rows: Vec<_> = registries
        .iter()
        .flat_map(|(host, registry)| registry.contracts().map(move |contract| (*host, contract)))
        .collect();

    if global.json {
        let described = rows.iter().map(|(host, contract)| {
            json!({
                "host": host.id,
                "key": contract.key,
                "tool": contract.tool_name(&host.tool_prefix()),
                "effect": contract.effect,
                "description": contract.full_description(),
                "input_schema": contract.input_schema(),
                "output_schema": contract.output_schema(),
            })
        });
        report::json(&json!({"operations": described.collect::<Value>()}));
    } else {
        let cells = rows.iter().map(|(host, contract)| {
            let summary = contract
                .full_description()
                .split_inclusive(['\n', '.'])
                .next()
                .unwrap_or_default()
                .trim_end()
                .to_owned();
            vec![host.id.to_string(), contract.key.clone(), contract.effect.name().into(), summary]
        });
        report::table(&["HOST", "KEY", "EFFECT", "DESCRIPTION"], cells);
    }
    Ok(Outcome::Clean)
}
