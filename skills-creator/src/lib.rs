//! The `dcc-skills` command: it parses arguments, and prints.
//!
//! It is a library only so that the end-to-end tests can build it. It has no Rust API.

mod adopt;
mod breaking;
mod catalog;
mod check;
mod completions;
mod config;
mod diff;
mod doctor;
mod explain;
mod generate;
mod global;
mod hosts;
mod init;
mod inspect;
mod install;
mod launch;
mod new;
mod rename;
mod report;
mod review;
mod test;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};
use dcc_manifest::syntax::schema;
use dcc_studio::project::Faults;
use dcc_studio::providers::creator::skill_folder;

use self::global::Global;

const PROGRAM: &str = env!("CARGO_PKG_NAME");

/// Parsing and emitting are mostly small allocations, a third of the time with glibc's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Declare a DCC operation once. Generate its handlers, MCP schemas, Python skills and tests.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Add a skill, starting a project if there is none
    New(new::Args),
    /// Scaffold a repository of skills, with its wheel and its CI
    Init(init::Args),
    /// Write what follows from the manifests
    Generate(generate::Args),
    /// Turn hand-written skills into declared ones
    Adopt(adopt::Args),
    /// Propose an effect for each unreviewed operation
    Review(review::Args),
    /// Rename an operation or a parameter, and keep the old name answering
    Rename(rename::Args),
    /// Report the changes that break callers
    Breaking(breaking::Args),
    /// Lint a project or any tree of skills, without running their code
    Check(check::Args),
    /// Say what a rule means
    Explain(explain::Args),
    /// Run the contract tests
    Test(test::Args),
    /// List the operations
    Catalog(catalog::Args),
    /// Start a host with the bridge, and stay until it is stopped
    Launch(launch::Args),
    /// Put the bridge in a host's start-up
    Install(install::Args),
    /// Tell what is wrong with this set-up, and how to fix it
    Doctor(doctor::Args),
    /// List the running hosts
    Sessions(hosts::SessionsArgs),
    /// Run one operation
    Call(hosts::ForCall),
    /// Run a file of steps as one change
    Run(hosts::ForHost<dcc_ops::program::RunArgs>),
    /// Offer the operations to MCP clients
    Serve(hosts::ForHost<dcc_ops::sidecar::ServeArgs>),
    /// Set up MCP clients
    #[command(subcommand)]
    Config(config::Command),
    /// Count or list what files hold
    Inspect(inspect::Args),
    /// Say what changed between two assets
    Diff(diff::Args),
    /// Check that an asset made in one host arrives whole in another
    Verify(verify::Args),
    /// Print the JSON Schema of a manifest
    Schema {
        #[arg(value_enum, default_value = "manifest")]
        of: SchemaOf,
    },
    /// Print a folder for DCC_MCP_SKILL_PATHS that offers `new` and `check` as a skill
    Skill,
    /// Print the folder of a host's bridge, to start it by hand
    Bridge(launch::BridgeArgs),
    /// Read a file and say nothing, to see whether that ends the process
    #[command(hide = true)]
    Taste { file: std::path::PathBuf },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, ValueEnum)]
enum SchemaOf {
    /// A file of operations
    Manifest,
    /// dcc-skills.yaml
    Project,
}

/// How a command that could run came out. One that could not is an `Err`, and exits with 2.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Clean,
    Findings,
}

impl Outcome {
    fn clean_if(is_clean: bool) -> Self {
        if is_clean { Self::Clean } else { Self::Findings }
    }
}

#[doc(hidden)]
pub fn main() -> ExitCode {
    let Cli { command, global } = Cli::parse();
    if !matches!(command, Command::Taste { .. }) {
        dcc_ops::taste_usd_with(inspect::taster);
    }
    let outcome = match command {
        Command::Taste { file } => Ok(Outcome::clean_if(dcc_ops::Asset::open(&file).is_ok())),
        Command::New(args) => new::run(&args, &global),
        Command::Init(args) => init::run(&args, &global),
        Command::Generate(args) => generate::run(&args, &global),
        Command::Adopt(args) => adopt::run(&args, &global),
        Command::Review(args) => review::run(&args, &global),
        Command::Rename(args) => rename::run(&args, &global),
        Command::Breaking(args) => breaking::run(&args, &global),
        Command::Check(args) => check::run(&args, &global),
        Command::Explain(args) => explain::run(&args, &global),
        Command::Test(args) => test::run(&args, &global),
        Command::Catalog(args) => catalog::run(&args, &global),
        Command::Launch(args) => launch::run(&args, &global),
        Command::Install(args) => install::run(&args, &global),
        Command::Doctor(args) => doctor::run(&args, &global),
        Command::Sessions(args) => hosts::sessions(&args, &global),
        Command::Call(args) => hosts::call(args, &global),
        Command::Run(args) => hosts::run(args, &global),
        Command::Serve(args) => hosts::serve(args, &global),
        Command::Config(command) => config::run(command, &global),
        Command::Inspect(args) => inspect::run(&args, &global),
        Command::Diff(args) => diff::run(&args, &global),
        Command::Verify(args) => verify::run(&args, &global),
        Command::Schema { of } => {
            let plain = match of {
                SchemaOf::Manifest => schema::manifest_schema(),
                SchemaOf::Project => schema::project_schema(),
            };
            // A broken manifest is when the schema is most wanted.
            let project = global.any_project().ok().flatten();
            report::json(&schema::completed(
                plain,
                project.as_ref().unwrap_or_else(|| dcc_ops::catalog::project()),
            ));
            Ok(Outcome::Clean)
        }
        Command::Skill => skill_folder().map(|folder| {
            report::folder(&folder, global.json);
            Outcome::Clean
        }),
        Command::Bridge(args) => launch::print_bridge(&args, &global),
        Command::Completions { shell } => Ok(completions::run(shell)),
    };
    match outcome {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Err(error) => {
            error
                .downcast_ref()
                .inspect(|faults: &&Faults| report::diagnostics(&faults.diagnostics));
            anstream::eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
