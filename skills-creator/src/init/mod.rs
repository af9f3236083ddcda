//! `dcc-skills init`.

mod files;
mod source;
mod trips;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dcc_codegen::config::Config;
use dcc_codegen::host::Host;

use self::files::Repository;
use self::source::Source;
use crate::disk::Writer;
use crate::generate::{self, Run};
use crate::{Global, Outcome, disk, host_in, new, report};

/// The folder of the crate that `--rust` adds.
const CRATE: &str = "rust";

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
    /// Where the repository gets dcc-skills: a checkout, a wheel or a git URL [default: the repository variable DCC_SKILLS_SOURCE]
    #[arg(long, value_name = "S")]
    source: Option<String>,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    ensure!(global.project.is_none(), "`init` takes its folder as DIR, and no --project");
    let root = real_path(&args.dir)?;
    ensure!(root.is_dir() || !root.exists(), "{} is not a folder", args.dir.display());
    let writer = Writer::in_turn();
    let config = match new::existing_project(&root).transpose() {
        Ok(config) => config,
        Err(errors) => {
            Run::refused(errors).print(global.json);
            return Ok(Outcome::Findings);
        }
    };
    let was_project = config.is_some();
    let config = config.unwrap_or_else(|| files::new_config(&root));
    let source = args.source.as_ref().map(|given| Source::parse(given, &root)).transpose()?;
    let hosts = applications(&args.host, &config)?;
    let repository = Repository { root: &root, config: &config, hosts, source, rust: args.rust };

    let (kept, missing): (Vec<_>, Vec<_>) = repository
        .files()?
        .into_iter()
        .partition(|(path, _)| root.join(path).symlink_metadata().is_ok());
    missing.iter().try_for_each(|(path, _)| disk::stays_inside(&root, path))?;
    missing.iter().try_for_each(|(path, text)| writer.write(&root, path, text))?;
    let kept: Vec<_> = kept.into_iter().map(|(path, _)| path).collect();
    if !global.json {
        missing.iter().for_each(|(path, _)| anstream::println!("created  {path} (yours to edit)"));
        kept.iter().for_each(|path| anstream::println!("kept     {path} (it exists already)"));
    }

    let mut run =
        generate::generate(&writer, &root, &generate::Args::default()).with_context(|| {
            format!("{} is written, and still needs `dcc-skills generate`", args.dir.display())
        })?;
    let notes = notes(&repository, was_project);
    if global.json {
        run.count_in(missing);
        let mut result = run.to_json();
        (result["kept"], result["notes"]) = (kept.into(), notes.into());
        report::json(&result);
    } else {
        run.print(false);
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

/// Absolute, with links and `..` resolved as far as it exists.
fn real_path(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let resolved = path.ancestors().find_map(|start| {
        let rest = path.strip_prefix(start).ok()?;
        Some(dunce::canonicalize(start).ok()?.components().chain(rest.components()).collect())
    });
    Ok(resolved.unwrap_or(path))
}

fn applications<'a>(names: &[String], config: &'a Config) -> Result<Vec<&'a Host>> {
    let mut hosts = Vec::new();
    for name in names {
        let host = host_in(config, name)?;
        ensure!(
            host.is_application(),
            "`{name}` is not an application; --rust adds operations that need none"
        );
        hosts.extend((!hosts.contains(&host)).then_some(host));
    }
    Ok(hosts)
}

/// What the user still has to see to.
fn notes(repository: &Repository, was_project: bool) -> Vec<String> {
    let settings = &repository.config.source;
    let mut notes = Vec::new();
    match &repository.source {
        None => notes.push(
            "There was no --source, so the workflow installs dcc-skills from the repository variable \
             DCC_SKILLS_SOURCE. Set it to a wheel, or to a git URL with `git+` before it."
                .into(),
        ),
        Some(source) if source.is_local => notes.push(format!(
            "A public runner does not have {}. The repository variable DCC_SKILLS_SOURCE replaces it.",
            source.pip
        )),
        Some(_) => {}
    }
    if repository.rust && repository.dependency().is_none() {
        notes.push(format!(
            "The crate is written but switched off, since cargo gets dcc-ops only from a checkout \
             or a git URL. Name one in {CRATE}/Cargo.toml, and add `rust: [{CRATE}]` to {settings}."
        ));
    }
    if was_project {
        notes.push(format!(
            "{settings} is as it was, so no host, round trip or crate was added to it."
        ));
    }
    notes.extend(repository.hosts.iter().filter_map(|host| trips::limit(host)));
    notes
}
