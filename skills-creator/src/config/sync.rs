//! `dcc-skills config sync`.

use anyhow::Result;
use serde_json::Value;

use super::changes::{self, Action, Change, Changes};
use super::clients::Client;
use super::sidecars::{self, MUTATION, RAW_EXECUTION, Sidecar, is_ours, is_switch};
use super::store;
use super::syntax::Servers;
use super::target::Target;
use crate::disk::Writer;
use crate::{Global, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    options: sidecars::Options,
    /// Take all our entries out
    #[arg(long, conflicts_with_all = ["host", "allow_mutation", "compact"])]
    remove: bool,
    /// Show the change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let writer = (!args.dry_run).then(Writer::in_turn);
    let places = args.target.chosen(&global.folder()?)?;
    let wanted = if args.remove { Vec::new() } else { wanted(&args.options, global)? };
    let files = places.into_iter().map(|place| {
        let sync = |servers: &mut Servers| sync(servers, &wanted, place.client);
        Changes { result: store::update(writer.as_ref(), &place, sync), place }
    });
    changes::report(&Vec::from_iter(files), args.dry_run, global.json)
}

fn wanted(options: &sidecars::Options, global: &Global) -> Result<Vec<Sidecar>> {
    let project = global.any_project()?;
    let mut hosts = options.named_hosts(project.as_ref())?;
    if hosts.is_empty() {
        hosts = sidecars::usual_hosts(project.as_ref());
    }
    if hosts.is_empty() {
        anstream::eprintln!("warning: found no host on this machine; name one with --host");
    }
    options.sidecars(hosts, project.as_ref())
}

fn sync(servers: &mut Servers, wanted: &[Sidecar], client: &Client) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for sidecar in wanted {
        let name = &sidecar.name;
        let fresh = sidecar.entry(client)?;
        let (action, entry, detail) = match servers.get(name) {
            None => (Action::Add, fresh, describe(sidecar)),
            Some(old) if !is_ours(name, old) => {
                let why = "an entry of your own has this name; rename or remove it";
                (Action::Refuse, old.clone(), why.into())
            }
            Some(old) => match renewed(old, fresh) {
                same if same == *old => (Action::Keep, same, "up to date".into()),
                new => {
                    let keys = differences(old, &new, "").join(", ");
                    (Action::Update, new, format!("{} (changes {keys})", describe(sidecar)))
                }
            },
        };
        servers.insert(name.clone(), entry);
        changes.push(Change::new(name, action, detail));
    }
    servers.retain(|name, entry| {
        let is_stale = is_ours(name, entry) && wanted.iter().all(|sidecar| sidecar.name != *name);
        changes
            .extend(is_stale.then(|| Change::new(name, Action::Remove, "ours, and not asked for")));
        !is_stale
    });
    Ok(changes)
}

/// Keeps what the user or the client added, such as a time limit, but never a policy switch.
fn renewed(old: &Value, fresh: Value) -> Value {
    let mut entry = old.clone();
    if let Some(env) = entry["env"].as_object_mut() {
        env.retain(|name, _| !is_switch(name, MUTATION) && !is_switch(name, RAW_EXECUTION));
    }
    for (key, value) in fresh.as_object().into_iter().flatten() {
        match (entry[key].as_object_mut(), value) {
            (Some(kept), Value::Object(ours)) => kept.extend(ours.clone()),
            _ => entry[key] = value.clone(),
        }
    }
    entry
}

fn differences(old: &Value, new: &Value, path: &str) -> Vec<String> {
    let (Some(old_keys), Some(new_keys)) = (old.as_object(), new.as_object()) else {
        return Vec::from_iter((old != new).then(|| path.trim_start_matches('.').to_owned()));
    };
    let keys = new_keys.keys().chain(old_keys.keys().filter(|key| !new_keys.contains_key(*key)));
    keys.flat_map(|key| differences(&old[key], &new[key], &format!("{path}.{key}"))).collect()
}

/// The command line is all our own, so it may be shown.
fn describe(sidecar: &Sidecar) -> String {
    let has = |switch| sidecar.env.keys().any(|name| is_switch(name, switch));
    let policy = match (has(MUTATION), has(RAW_EXECUTION)) {
        (_, true) => "allows mutation and raw execution",
        (true, _) => "allows mutation",
        _ => "read-only",
    };
    format!("{} {}, {policy}", sidecar.command, sidecar.args.join(" "))
}
