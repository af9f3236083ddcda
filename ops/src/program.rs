//! The command line of a program that is made of operations.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use dcc_manifest::lift::Lift;
use dcc_manifest::model::crates::{CrateManifest, FORMAT_VERSION};
use serde_json::{Value, json};
use stdio_override::StdoutOverride;

use crate::provider::child::PROGRESS_MARK;
use crate::roots::{self, Roots};
use crate::wire::Refusal;
use crate::{Call, Error, ErrorCode, Operation, Registry};

/// Runs this program's DCC operations.
#[derive(Parser)]
#[command(name = "")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The project's folder [default: the nearest one upward with a dcc-skills.yaml]
    #[arg(long, global = true, value_name = "DIR")]
    project: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Offer the operations to MCP clients
    #[cfg(feature = "sidecar")]
    Serve(crate::sidecar::ServeArgs),
    /// Print what this program declares, as `dcc-skills generate` stores it
    Manifest,
    /// Run one operation
    Call {
        #[command(flatten)]
        call: CallArgs,
        /// Print the result or the error as one line of JSON
        #[arg(long)]
        json: bool,
    },
}

/// Run one operation
#[derive(clap::Args)]
pub struct CallArgs {
    /// The operation's key
    key: String,
    /// The parameters as a JSON object, or - to read them from stdin
    #[arg(long, value_name = "JSON", default_value = "{}")]
    params: String,
    /// Agree to the operation's changes. Raw code also needs DCC_SKILLS_ALLOW_RAW_EXECUTION=1
    #[arg(long)]
    approve: bool,
    /// The id or port of the session to use, when several hosts are running
    #[arg(long, value_name = "S")]
    session: Option<String>,
    /// Seconds to wait [default: the operation's own]
    #[arg(long, value_name = "N", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The contract's hash that a forwarding script was generated for
    #[arg(long, hide = true)]
    contract: Option<String>,
    /// The parameters are stdin's first line, its end cancels, and progress goes to stdout
    #[arg(long, hide = true)]
    supervised: bool,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("it has to be a number above zero".into())
}

/// Runs a program's command line: `manifest` prints its declarations, `call KEY` runs one
/// operation, and `serve` is its MCP sidecar. They take the flags of `dcc-skills`, but no `--host`.
///
/// What a handler prints goes to stderr, so that stdout holds only the answer. The exit status is
/// 1 for a call that failed, and 2 for a wrong command line or declaration.
///
/// ```no_run
/// use dcc_ops::{dcc_operation, operations};
///
/// /// Check that the program answers.
/// #[dcc_operation(key = "tools.ping", effect = "read")]
/// fn ping() {}
///
/// fn main() -> std::process::ExitCode {
///     dcc_ops::main(operations![ping])
/// }
/// ```
pub fn main(operations: impl IntoIterator<Item = Operation>) -> ExitCode {
    let Cli { command, project } = Cli::parse();
    let run = || -> Result<ExitCode, Error> {
        let registry = Registry::new(operations)?;
        let here = std::env::current_dir()?;
        let project = project
            .map(|given| here.join(given))
            .or_else(|| dcc_manifest::model::config::find_root(&here).map(PathBuf::from));
        match command {
            #[cfg(feature = "sidecar")]
            Command::Serve(args) => {
                args.serve(Box::new(registry), project, None).map(|()| ExitCode::SUCCESS)
            }
            Command::Manifest => writeln!(io::stdout(), "{:#}", json!(manifest(&registry)?))
                .map(|()| ExitCode::SUCCESS)
                .map_err(Error::from),
            Command::Call { call, json } => {
                Ok(if call.answer(registry, Call { project, ..Call::new() }, json)? {
                    ExitCode::SUCCESS
                } else {
                    ExitCode::FAILURE
                })
            }
        }
    };
    run().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

/// What the `manifest` command prints.
pub fn manifest(registry: &Registry) -> io::Result<CrateManifest> {
    let mut by_namespace = BTreeMap::<_, Lift>::new();
    let mut implements = Vec::new();
    for entry in registry.entries() {
        match &entry.draft {
            Some(draft) => draft.add_to(by_namespace.entry(draft.namespace()).or_default()),
            None if entry.host.id == dcc_templates::host::RUST => {
                implements.push(entry.contract.key.clone())
            }
            None => {}
        }
    }
    Ok(CrateManifest {
        version: FORMAT_VERSION,
        entry: None,
        program: std::env::current_exe()?
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        manifests: by_namespace.into_iter().map(|(name, lift)| lift.into_manifest(name)).collect(),
        implements,
    })
}

impl CallArgs {
    /// Makes the call and prints how it went. `Ok(false)` for a call that failed.
    pub fn answer(self, registry: Registry, call: Call, as_json: bool) -> Result<bool, Error> {
        let params = self.params()?;
        let protocol = Arc::new(StdoutOverride::from_io_ref(&io::stderr())?);
        let call = if self.supervised {
            let (handle, protocol) = (call.clone(), protocol.clone());
            std::thread::spawn(move || {
                let _ = io::copy(&mut io::stdin(), &mut io::sink());
                handle.cancel();
            });
            call.on_progress(move |now| {
                drop((&*protocol).write_all(
                    format!("{PROGRESS_MARK}{}\n", json!([now.fraction, now.message])).as_bytes(),
                ))
            })
        } else {
            call.on_progress(|now| eprintln!("{:3.0}% {}", now.fraction * 100.0, now.message))
        };
        let (outcome, mut stdout) = (self.call(registry, params, call), &*protocol);
        match (&outcome, as_json) {
            (Ok(result), true) => writeln!(stdout, "{result}")?,
            (Ok(result), false) => writeln!(stdout, "{result:#}")?,
            (Err(error), true) => writeln!(stdout, "{}", json!(Refusal { error: error.clone() }))?,
            (Err(error), false) => eprintln!("error[{}]: {error}", error.code()),
        }
        // A handler that timed out may still print.
        std::mem::forget(protocol);
        Ok(outcome.is_ok())
    }

    fn params(&self) -> Result<Value, Error> {
        let text = match (self.supervised, self.params.as_str()) {
            (true, _) => io::stdin().lines().next().transpose()?.unwrap_or_default(),
            (false, "-") => io::read_to_string(io::stdin())?,
            (false, given) => given.into(),
        };
        serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| Error::failed(format_args!("--params is not JSON: {error}")))
    }

    fn call(&self, mut registry: Registry, params: Value, mut call: Call) -> Result<Value, Error> {
        if self.contract.as_ref().is_some_and(|theirs| {
            !registry.find(&self.key).is_ok_and(|entry| entry.hash() == theirs)
        }) {
            let message = format_args!(
                "this program and the skill disagree about {}: run `dcc-skills generate`, and build it again",
                self.key
            );
            return Err(Error::new(ErrorCode::StaleContract, message));
        }
        if self.approve {
            registry.policy = registry.policy.allow_mutation();
        }
        (call.approved, call.approval_hint, call.timeout) =
            (self.approve, Some("--approve"), self.timeout);
        call.session = self.session.clone();
        if let Some(roots) = std::env::var(roots::VARIABLE).ok().filter(|_| self.supervised) {
            let folders: Option<_> = serde_json::from_str(&roots).map_err(Error::failed)?;
            call.roots = folders.map(|folders| Roots { folders, unasked: None });
        }
        // Only a program that forwards an agent's call names a contract.
        call.is_by_person = self.contract.is_none();
        registry.call(&self.key, params, &call)
    }
}
