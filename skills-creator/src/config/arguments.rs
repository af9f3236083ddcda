//! The flags of `dcc-skills config`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use dcc_ops::sidecar::root_folder;
use dcc_studio::clients::{self, CLIENTS, Client};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write our sidecars into clients' files
    Sync(SyncArgs),
    /// Copy servers from one client's file to another's
    Import(ImportArgs),
    /// Summarise the servers in clients' files
    List(ListArgs),
    /// Write a private file with only the servers that a role needs, and print its path
    View(ViewArgs),
    /// Start a terminal client on a role's view
    Run(RunArgs),
}

#[derive(clap::Args)]
pub struct SyncArgs {
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    pub options: Options,
    /// Take all our entries out
    #[arg(long, conflicts_with_all = ["host", "allow_mutation", "compact"])]
    pub remove: bool,
    /// Show the change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(clap::Args)]
pub struct ImportArgs {
    /// The client to copy from
    #[arg(long, value_name = "C", value_parser = client())]
    pub from: Option<&'static Client>,
    /// Which of that client's files [default: user]
    #[arg(long, value_enum, value_name = "SCOPE")]
    pub from_scope: Option<Scope>,
    /// A file to copy from, in place of that client's usual one
    #[arg(long, value_name = "FILE")]
    pub from_path: Option<PathBuf>,
    #[command(flatten)]
    pub target: Target,
    /// Also copy servers that have a URL. A dead one delays every prompt
    #[arg(long)]
    pub network: bool,
    /// Show the change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(clap::Args)]
pub struct ListArgs {
    #[command(flatten)]
    pub target: Target,
    /// List only our own entries, and start each to see that it still works
    #[arg(long, conflicts_with_all = ["client", "scope", "path"])]
    pub check: bool,
}

#[derive(clap::Args)]
#[group(id = "view")]
pub struct ViewArgs {
    /// `general`, `plan`, `docs`, `code`, `dcc`, a host's name, or one of the project's `roles`
    #[arg(long, value_name = "R")]
    pub role: String,
    #[command(flatten)]
    pub target: Target,
    #[command(flatten)]
    pub options: Options,
}

#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub view: ViewArgs,
    /// The client and its arguments, in which `{config}` stands for the view's path
    #[arg(last = true, required = true, value_name = "CLIENT")]
    pub command: Vec<OsString>,
}

#[derive(clap::Args)]
pub struct Target {
    /// The client
    #[arg(long, value_name = "C", value_delimiter = ',', value_parser = client())]
    client: Vec<&'static Client>,
    /// Which of the client's files [default: user]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
    /// A file to use in place of the client's usual one
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Options {
    /// A host to serve. With none, `sync` takes the project's, or else those on this machine
    #[arg(long, value_name = "H", value_delimiter = ',')]
    host: Vec<String>,
    /// Let approved calls change scenes, files and other systems
    #[arg(long)]
    allow_mutation: bool,
    /// Also let approved calls run their own code
    #[arg(long, requires = "allow_mutation")]
    allow_raw_execution: bool,
    /// List no tool per operation, for clients that cap their number
    #[arg(long)]
    compact: bool,
    /// A further folder that calls may write in, beside the project and the user's open scene's
    #[arg(long, value_name = "DIR", value_parser = existing_folder)]
    root: Vec<PathBuf>,
    /// How long a sidecar may take to answer
    #[arg(long, value_name = "SECONDS", default_value_t = clients::TIMEOUT_SECS)]
    timeout: u32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Scope {
    /// The user's own file, for every project
    User,
    /// A file in the project's folder
    Project,
    /// The user's own file, for this project alone (Claude Code)
    Local,
}

impl From<Scope> for clients::Scope {
    fn from(scope: Scope) -> Self {
        match scope {
            Scope::User => Self::User,
            Scope::Project => Self::Project,
            Scope::Local => Self::Local,
        }
    }
}

impl From<Target> for clients::Target {
    fn from(Target { client, scope, path }: Target) -> Self {
        Self { client, scope: scope.map(Into::into), path }
    }
}

impl From<Options> for clients::Options {
    fn from(given: Options) -> Self {
        let Options { host, allow_mutation, allow_raw_execution, compact, root, timeout } = given;
        Self { host, allow_mutation, allow_raw_execution, compact, root, timeout }
    }
}

fn client() -> impl TypedValueParser<Value = &'static Client> {
    PossibleValuesParser::new(CLIENTS.iter().map(|client| client.id))
        .try_map(|id| clients::find(&id).ok_or("not a client"))
}

fn existing_folder(text: &str) -> Result<PathBuf, String> {
    Some(root_folder(text)?).filter(|root| root.is_dir()).ok_or("there is no such folder".into())
}
