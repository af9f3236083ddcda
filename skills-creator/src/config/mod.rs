//! `dcc-skills config`.

mod arguments;

use anyhow::Result;
use dcc_studio::clients::changes::{Action, Change, Changes};
use dcc_studio::clients::{self, ListedFile, Target, View};
use serde_json::{Value, json};

pub use self::arguments::Command;
use self::arguments::{ImportArgs, SyncArgs, ViewArgs};
use crate::{Global, Outcome, report};

pub fn run(command: Command, global: &Global) -> Result<Outcome> {
    match command {
        Command::Sync(args) => sync(args, global),
        Command::Import(args) => import(args, global),
        Command::List(args) if args.check => check(global),
        Command::List(args) => list(&args.target.into(), global),
        Command::View(args) => {
            let view = view(args, global)?;
            view.write()?;
            match global.json {
                true => report::json(
                    &json!({"path": view.path.to_string_lossy(), "servers": view.names}),
                ),
                false => anstream::println!("{}", view.path.display()),
            }
            Ok(Outcome::Clean)
        }
        Command::Run(args) => {
            let status = clients::run(&view(args.view, global)?, &args.command, &warn)?;
            // It is the client's, which an `Outcome` cannot carry.
            std::process::exit(status)
        }
    }
}

fn warn(text: &str) {
    anstream::eprintln!("warning: {text}");
}

fn sync(args: SyncArgs, global: &Global) -> Result<Outcome> {
    let places = Target::from(args.target).chosen(&global.folder()?)?;
    let wanted = match args.remove {
        true => Vec::new(),
        false => clients::wanted(&args.options.into(), global.any_project()?.as_ref(), &warn)?,
    };
    tell(&clients::sync(places, &wanted, args.dry_run), args.dry_run, global.json)
}

fn import(args: ImportArgs, global: &Global) -> Result<Outcome> {
    let (folder, scope) = (global.folder()?, args.from_scope.map(Into::into));
    let source = Target { client: Vec::from_iter(args.from), scope, path: args.from_path };
    let source = source.one(&folder, "--from")?.existing()?;
    let place = Target::from(args.target).one(&folder, "--client")?;
    let changes = clients::import(&source, place, args.network, args.dry_run, &warn)?;
    tell(&[changes], args.dry_run, global.json)
}

fn view(ViewArgs { role, target, options }: ViewArgs, global: &Global) -> Result<View> {
    let (project, folder) = (global.any_project()?, global.folder()?);
    View::of(&role, &target.into(), &options.into(), project.as_ref(), &folder, &warn)
}

fn list(target: &Target, global: &Global) -> Result<Outcome> {
    let files = clients::list(target, &global.folder()?)?;
    if global.json {
        report::json(&json!({"files": files}));
    } else if files.is_empty() {
        anstream::println!("No client has a file yet. `dcc-skills config sync` writes one.");
    }
    for ListedFile { place, problem, servers } in files.iter().filter(|_| !global.json) {
        let count = report::count(servers.len(), "server");
        anstream::println!("{place}: {}", problem.as_ref().unwrap_or(&count));
        servers.iter().for_each(|it| anstream::println!("  {}: {it}", it.name.escape_debug()));
    }
    Ok(Outcome::clean_if(files.iter().all(|file| {
        file.problem.is_none() && file.servers.iter().all(|server| server.problem.is_none())
    })))
}

fn check(global: &Global) -> Result<Outcome> {
    let files = clients::check(&global.folder()?);
    if global.json {
        report::json(&json!({"files": files}));
    } else if files.is_empty() {
        anstream::println!("No client has our sidecars. `dcc-skills config sync` writes them.");
    }
    for file in files.iter().filter(|_| !global.json) {
        let count = report::count(file.entries.len(), "sidecar");
        anstream::println!("{}: {}", file.place, file.problem.as_ref().unwrap_or(&count));
        for entry in &file.entries {
            let state = entry.problem.as_deref().unwrap_or("starts");
            anstream::println!("  {}: {state}", entry.name.escape_debug());
        }
    }
    Ok(Outcome::clean_if(files.iter().all(|file| {
        file.problem.is_none() && file.entries.iter().all(|entry| entry.problem.is_none())
    })))
}

fn tell(files: &[Changes], is_dry_run: bool, as_json: bool) -> Result<Outcome> {
    if as_json {
        let files: Value = files.iter().map(Changes::to_json).collect();
        report::json(&json!({"dry_run": is_dry_run, "files": files}));
    } else {
        files.iter().filter(|file| file.result.is_ok()).for_each(|file| print(file, is_dry_run));
    }
    let failed = files
        .iter()
        .filter_map(|file| Some(format!("{} was left as it is: {}", file.place, file.error()?)));
    let failed = Vec::from_iter(failed);
    anyhow::ensure!(failed.is_empty(), failed.join("\nerror: "));
    Ok(Outcome::clean_if(!files.iter().any(|file| file.has(&[Action::Refuse]))))
}

fn print(file: &Changes, is_dry_run: bool) {
    let state = match (file.is_changed(), is_dry_run) {
        (false, _) => "nothing to change",
        (true, true) => "would be changed",
        (true, false) => "changed; restart the client to load it",
    };
    anstream::println!("{}: {state}", file.place);
    for Change { name, action, detail } in file.entries() {
        anstream::println!("  {:6}  {}: {detail}", action.word(), name.escape_debug());
    }
    if let Some(backup) = file.backup() {
        anstream::println!("  backup  {backup}");
    }
}
