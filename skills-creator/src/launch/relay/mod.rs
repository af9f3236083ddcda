//! Stands in the middle for a host that cannot listen. Its plug-in dials in by WebSocket, and
//! clients see an ordinary session.

mod clients;
mod plugin;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use dcc_codegen::host::Host;
use dcc_ops::__cli::{PROTOCOL, Session, home_folder, new_token, sessions_folder};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::process::{catch_interrupts, is_interrupted, new_session_id};
use crate::bundle::Bundle;
use crate::disk::{self, Access, Writer};
use crate::install;

const GREETING_TIME: Duration = Duration::from_secs(5);
const GREETING_BYTES: usize = 4 << 10;

/// Tells the plug-in where to dial.
pub fn file(host: &Host) -> PathBuf {
    home_folder().join("relays").join(format!("{}.json", host.id))
}

/// Returns at Ctrl-C. `tell` is called each time that a plug-in has dialled in.
pub fn run(host: &Host, bundle: &Bundle, tell: impl Fn(&Session)) -> Result<()> {
    catch_interrupts();
    let folder = install::place_at_home(host);
    let Some(_lock) = disk::try_lock(&folder.with_extension("lock"))? else {
        bail!("a relay for {} is running already; end that one first", host.title);
    };
    install::refresh(host, bundle, &folder)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let interrupted = async {
            while !is_interrupted() {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        };
        tokio::select! {
            failed = relay(host, &folder, tell) => failed,
            () = interrupted => Ok(()),
        }
    })
}

async fn relay(host: &Host, plugin_folder: &Path, tell: impl Fn(&Session)) -> Result<()> {
    let listeners = listen_as_localhost().await?;
    // The token shows us the plug-in. The proof shows it us, and not whoever has the port of an old file.
    let (token, proof) = (new_token()?, new_token()?);
    let port = listeners[0].local_addr()?.port();
    let _found = Announcement::new(
        file(host),
        &json!({"protocol": PROTOCOL, "port": port, "token": token, "proof": proof}),
    )?;
    anstream::eprintln!(
        "Waiting for {}. Load this plug-in in it, and reload it after a body changes:\n  {}",
        host.title,
        plugin_folder.join("manifest.json").display()
    );
    let mut dialled = plugin::accept(listeners, token);
    while let Some(mut plugin) = dialled.recv().await {
        let (id, token) = (new_session_id(host), new_token()?);
        if plugin.send(&json!({"protocol": PROTOCOL, "session": id, "proof": proof})).await.is_err()
        {
            continue;
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let session = json!({
            "protocol": PROTOCOL,
            "id": id,
            "host": host.id,
            "version": plugin.version,
            "gui": true,
            "machine": gethostname::gethostname().to_string_lossy(),
            "pid": std::process::id(),
            "port": listener.local_addr()?.port(),
            "token": token,
        });
        let _announced = Announcement::new(sessions_folder().join(format!("{id}.json")), &session)?;
        tell(&serde_json::from_value(session)?);
        let turn_others_away = async { while dialled.recv().await.is_some() {} };
        tokio::select! {
            () = clients::serve(listener, plugin, &id, &token) => {}
            () = turn_others_away => {}
        }
        anstream::eprintln!("{id} has ended. Waiting for {} again.", host.title);
    }
    Ok(())
}

/// A plug-in may dial only by name, and that name may mean either address.
async fn listen_as_localhost() -> io::Result<Vec<TcpListener>> {
    loop {
        let first = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        match TcpListener::bind((Ipv6Addr::LOCALHOST, first.local_addr()?.port())).await {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => {}
            second => return Ok([first].into_iter().chain(second).collect()),
        }
    }
}

/// Takes as long for a near miss as for a far one.
fn holds_token(greeting: &Value, token: &str) -> bool {
    let hash = dcc_codegen::contract::short_hash;
    greeting["token"].as_str().is_some_and(|given| hash(given) == hash(token) && given == token)
}

/// A file that only the user can read, and that goes when this does.
struct Announcement(PathBuf);

impl Announcement {
    fn new(path: PathBuf, content: &Value) -> Result<Self> {
        let write = || -> io::Result<()> {
            let folder = path.parent().unwrap_or(&path);
            std::fs::create_dir_all(folder)?;
            #[cfg(unix)]
            {
                use std::os::unix::fs::PermissionsExt;
                // A sticky folder, such as /tmp, is there to be shared.
                if folder.metadata()?.permissions().mode() & 0o1000 == 0 {
                    std::fs::set_permissions(folder, PermissionsExt::from_mode(0o700))?;
                }
            }
            Writer::alone().put(&path, content.to_string(), Access::Private)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self(path))
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.0);
    }
}
