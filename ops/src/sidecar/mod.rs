//! The MCP sidecar. It adds no second implementation: each tool is a call into a [`Registry`].

mod answers;
mod arguments;
mod artifacts;
mod built_in;
mod client_roots;
mod http;
mod jobs;
mod mcp;
mod offer;
mod seen;
mod stdio;
mod tools;
mod turns;
mod unreadable;
mod verbatim;

use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use dcc_contract::{Effect, Paths, resolve_path};

use self::offer::Sidecar;
pub use self::offer::{Function, Indexer};
use self::turns::Turns;
use crate::Error;
#[cfg(doc)]
use crate::Registry;
use crate::provider::Provider;

/// The most tools that a sidecar lists with `--compact`.
pub const COMPACT_TOOLS: usize = 9;

/// Offer the operations to MCP clients
#[derive(clap::Args, Clone)]
pub struct ServeArgs {
    /// Serve Streamable HTTP on this port of 127.0.0.1, or on any free one with 0 [default: stdio]
    #[arg(long, value_name = "PORT")]
    http: Option<u16>,
    /// Offer only these skills, such as `mesh` or `blender-mesh`
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    skill: Vec<String>,
    /// Offer only operations with these effects
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(Effect::ALL.map(Effect::name)).try_map(|name| serde_json::from_value::<Effect>(name.into())))]
    effect: Vec<Effect>,
    /// List no tool per operation. Clients use the catalog and run tools
    #[arg(long)]
    compact: bool,
    /// A further folder that calls may write in, beside the project and the user's open scene's
    #[arg(long, value_name = "DIR", value_parser = root_folder)]
    root: Vec<PathBuf>,
}

/// Reads the value of `--root`. A client starts its servers with no shell, so `~` arrives as it was typed.
pub fn root_folder(text: &str) -> Result<PathBuf, String> {
    let here = std::env::current_dir().ok();
    resolve_path(text, here.as_deref().map_or(Paths::Refuse, Paths::Under), &|_| None)
        .ok()
        .filter(|_| !text.is_empty())
        .ok_or_else(|| "it has to be a folder on this system".into())
}

impl ServeArgs {
    /// Serves until stdin ends, or over HTTP until the process is stopped.
    pub fn serve(
        self,
        provider: Box<dyn Provider>,
        project: Option<PathBuf>,
        indexer: Option<Indexer>,
    ) -> Result<(), Error> {
        let port = self.http;
        let sidecar = Arc::new(Sidecar::new(provider, project, indexer, self)?);
        let offered = sidecar.clone();
        let served = Turns::run(|turns| async move {
            match port {
                Some(port) => http::serve(offered, turns, port).await,
                None => stdio::serve(offered, turns).await,
            }
        })?;
        sidecar.jobs.wait_for_all();
        served
    }
}
