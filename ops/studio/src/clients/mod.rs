//! The files in which MCP clients keep their servers.

pub mod changes;
mod entry;
mod handshake;
mod health;
mod import;
mod known;
mod places;
mod run;
mod server;
mod sidecars;
mod store;
mod summary;
mod sync;
mod syntax;
mod target;
mod variables;
mod view;

pub use self::handshake::TIMEOUT_SECS;
pub use self::health::check;
pub use self::import::import;
pub use self::known::{CLIENTS, Client, find};
pub use self::places::Scope;
pub use self::run::run;
pub use self::sidecars::Options;
pub use self::summary::{ListedFile, list};
pub use self::sync::{sync, wanted};
pub use self::target::Target;
pub use self::view::View;
