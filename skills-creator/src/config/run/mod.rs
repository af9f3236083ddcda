//! `dcc-skills config run`.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod tree;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use self::tree::Tree;
use super::view::{self, View};
use crate::disk::{Access, Writer};
use crate::{Global, Outcome};

const PLACEHOLDER: &str = "{config}";
const VARIABLE: &str = "DCC_SKILLS_MCP_CONFIG";
const POLL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    view: view::Args,
    /// The client and its arguments, in which `{config}` stands for the view's path
    #[arg(last = true, required = true, value_name = "CLIENT")]
    command: Vec<OsString>,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    // The status is the client's, which an `Outcome` cannot carry.
    std::process::exit(status_of_client(args, global)?)
}

fn status_of_client(args: &Args, global: &Global) -> Result<i32> {
    let (name, rest) = args.command.split_first().context("name a client after `--`")?;
    // This also finds the `.cmd` that npm installs on Windows.
    let program =
        which::which(name).map_err(|_| anyhow!("cannot find the program {}", name.display()))?;
    let view = View::of(&args.view, global)?;
    let stopped_by = catch_signals()?;

    // One file for each run, so that it can go when the run ends.
    let folder = view.path.parent().unwrap_or(&view.path);
    let own_folder = std::fs::create_dir_all(folder)
        .and_then(|()| tempfile::tempdir_in(folder))
        .with_context(|| format!("cannot write in {}", folder.display()))?;
    let path = own_folder.path().join(view.path.file_name().unwrap_or_default());
    Writer::alone().put(&path, &view.text, Access::Private)?;

    let filled = |arg: &OsString| match arg.to_str() {
        Some(text) => text.replace(PLACEHOLDER, &path.to_string_lossy()).into(),
        None => arg.clone(),
    };
    if rest.iter().all(|arg| filled(arg) == *arg) {
        anstream::eprintln!("warning: no argument has {PLACEHOLDER}; the path is in {VARIABLE}");
    }
    let mut command = Command::new(&program);
    command.args(rest.iter().map(filled)).env(VARIABLE, &path);
    let mut tree =
        Tree::start(command).with_context(|| format!("cannot start {}", program.display()))?;
    loop {
        match (tree.status()?, stopped_by.load(Ordering::Relaxed)) {
            (Some(status), _) => return Ok(status),
            (None, 0) => std::thread::sleep(POLL),
            (None, signal) => return Ok(128 + signal as i32),
        }
    }
}

/// Gives the signal that has asked us to stop, or 0.
fn catch_signals() -> Result<Arc<AtomicUsize>> {
    let stopped_by = Arc::new(AtomicUsize::new(0));
    // A terminal sends its keys to the client too, for which Ctrl-C seldom means "quit".
    let by_key = if std::io::stdin().is_terminal() { Arc::default() } else { stopped_by.clone() };
    for (signals, flag) in [(tree::STOP_SIGNALS, &stopped_by), (tree::KEY_SIGNALS, &by_key)] {
        for signal in signals {
            signal_hook::flag::register_usize(*signal, flag.clone(), *signal as usize)?;
        }
    }
    Ok(stopped_by)
}
