//! Starts a terminal client on a view.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::process::Command;

use anyhow::{Context, Result, anyhow};

use super::view::View;
use crate::disk::{Access, Writer};
use crate::process::signals::{self, Keys};
use crate::process::{Process, exit_code};

const PLACEHOLDER: &str = "{config}";
const VARIABLE: &str = "DCC_SKILLS_MCP_CONFIG";

/// Gives the client's exit status. In its arguments, `{config}` stands for the view's path.
pub fn run(view: &View, command: &[OsString], warn: &dyn Fn(&str)) -> Result<i32> {
    let (name, rest) = command.split_first().context("name a client after `--`")?;
    // This also finds the `.cmd` that npm installs on Windows.
    let program =
        which::which(name).map_err(|_| anyhow!("cannot find the program {}", name.display()))?;
    // A terminal sends its keys to the client too, for which Ctrl-C seldom means "quit".
    signals::catch(if std::io::stdin().is_terminal() { Keys::AreIgnored } else { Keys::StopUs })?;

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
        warn(&format!("no argument has {PLACEHOLDER}; the path is in {VARIABLE}"));
    }
    let mut command = Command::new(&program);
    command.args(rest.iter().map(filled)).env(VARIABLE, &path);
    let mut client = Process::start_on_terminal(command)
        .with_context(|| format!("cannot start {}", program.display()))?;
    Ok(client.wait().map_or_else(|| 128 + signals::stopped_by().unwrap_or(0), exit_code))
}
