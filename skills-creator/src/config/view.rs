//! `dcc-skills config view`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use dcc_codegen::contract::short_hash;
use dcc_codegen::host::{Host, Hosts};
use dcc_codegen::model::Project;
use dcc_ops::__cli::{find_host, home_folder};
use serde_json::json;

use super::clients::{self, Client};
use super::places::{Place, Scope};
use super::sidecars::{self, host_of, is_ours};
use super::store;
use super::syntax::Servers;
use super::target::Target;
use crate::disk::{Access, Writer};
use crate::{Global, Outcome, report};

const USUAL_CLIENT: &str = "claude-code";
const EVERYTHING: &str = "dcc";
const ROLES: [(&str, &[&str]); 4] =
    [("general", &["maya", "unreal"]), ("plan", &[]), ("docs", &[]), ("code", &[])];

#[derive(clap::Args)]
#[group(id = "view")]
pub struct Args {
    /// `general`, `plan`, `docs`, `code`, `dcc`, a host's name, or one of the project's `roles`
    #[arg(long, value_name = "R")]
    role: String,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    options: sidecars::Options,
}

pub struct View {
    /// Its own for each choice of role, sidecars and sources.
    pub path: PathBuf,
    pub text: String,
    names: Vec<String>,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let View { path, text, names } = View::of(args, global)?;
    Writer::alone()
        .put(&path, &text, Access::Private)
        .with_context(|| format!("cannot write {}", path.display()))?;
    if global.json {
        report::json(&json!({"path": path.to_string_lossy(), "servers": names}));
    } else {
        anstream::println!("{}", path.display());
    }
    Ok(Outcome::Clean)
}

impl View {
    pub fn of(args: &Args, global: &Global) -> Result<Self> {
        let project = global.any_project()?;
        let (client, sources) = sources(&args.target, global)?;
        let (mut servers, mut synced, mut inputs) = (Servers::new(), Vec::new(), None);
        for place in &sources {
            let text = store::text(&place.path).with_context(|| place.to_string())?;
            let text = text.unwrap_or_default();
            let found = client.syntax.servers(&text, &place.keys);
            for (name, entry) in found.with_context(|| place.to_string())? {
                if is_ours(&name, &entry) {
                    let host = host_of(&entry).map(|host| find_host(host, project.as_ref()));
                    synced.extend(host.and_then(Result::ok));
                } else {
                    servers.insert(name, entry);
                }
            }
            // VS Code's entries refer to these.
            inputs = client.syntax.parse(&text)?.get("inputs").cloned().or(inputs);
        }

        let mut hosts = hosts_of(&args.role, project.as_ref(), synced)?;
        hosts.extend(args.options.named_hosts(project.as_ref())?);
        let mut identity: String = sources.iter().map(Place::to_string).collect();
        for sidecar in args.options.sidecars(hosts, project.as_ref())? {
            let entry = sidecar.entry(client)?;
            identity += &entry.to_string();
            if servers.contains_key(&sidecar.name) {
                anstream::eprintln!("warning: your own `{}` stands in for ours", sidecar.name);
            } else {
                servers.insert(sidecar.name, entry);
            }
        }

        let extension = client.syntax.extension();
        let inputs = inputs.filter(|_| extension == "json");
        let start = inputs.map(|inputs| format!("{:#}\n", json!({"inputs": inputs})));
        let keys = [client.key.to_owned()];
        let name = format!("{}-{}.{extension}", client.id, short_hash(&identity));
        Ok(Self {
            path: home_folder().join("views").join(name),
            text: client.syntax.with_servers(&start.unwrap_or_default(), &keys, &servers)?,
            names: servers.keys().cloned().collect(),
        })
    }
}

/// The files that hold the user's own servers.
fn sources(given: &Target, global: &Global) -> Result<(&'static Client, Vec<Place>)> {
    let usual = clients::find(USUAL_CLIENT).filter(|_| given.path.is_none());
    let client = if given.client.is_empty() { Vec::from_iter(usual) } else { given.client.clone() };
    let target = Target { client, scope: given.scope, path: given.path.clone() };
    let folder = global.folder()?;
    let client = target.one(&folder, "--client")?.client;
    let mut places = target.existing(&folder)?;
    // A client asks before it starts a repository's servers, and would not for those in a view.
    places.retain(|place| place.scope != Scope::Project || given.scope.is_some());
    Ok((client, places))
}

fn hosts_of(role: &str, project: Option<&Project>, synced: Vec<Host>) -> Result<Vec<Host>> {
    let own = project.iter().flat_map(|project| &project.config.roles);
    if let Some((_, hosts)) = own.clone().find(|(name, _)| *name == role) {
        return Ok(hosts.clone());
    }
    if let Some((_, hosts)) = ROLES.iter().find(|(name, _)| *name == role) {
        return hosts.iter().map(|name| Ok(find_host(name, project)?)).collect();
    }
    if role == EVERYTHING {
        return Ok([sidecars::usual_hosts(project), synced].concat());
    }
    let built_in = Hosts::default();
    let hosts = project.map_or(&built_in, |project| &project.config.hosts);
    if let Ok(host) = hosts.find(role) {
        return Ok(vec![host.clone()]);
    }
    let mut known: Vec<_> = own.map(|(name, _)| name.as_str()).collect();
    known.extend(ROLES.iter().map(|(name, _)| *name).chain([EVERYTHING]));
    known.extend(hosts.iter().map(|host| &*host.id));
    bail!("`{role}` is not a role: {}", dcc_codegen::suggest(role, known))
}
