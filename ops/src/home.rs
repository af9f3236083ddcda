//! The user's own state: sessions, artifacts, and the files that hosts load from us.

use std::path::PathBuf;
use std::{env, fs, io};

/// Keeps a program that is started for a private host away from the user's own sessions.
pub(crate) const SESSIONS_VARIABLE: &str = "DCC_SKILLS_SESSIONS";

/// `DCC_SKILLS_HOME`, or else the system's place for an application's data.
pub fn folder() -> PathBuf {
    let given = env::var_os("DCC_SKILLS_HOME")
        .filter(|path| !path.is_empty())
        .and_then(|path| std::path::absolute(path).ok());
    given.unwrap_or_else(|| dirs::data_local_dir().unwrap_or_else(env::temp_dir).join("dcc-skills"))
}

/// The folder of session files.
pub fn sessions() -> PathBuf {
    let given = env::var_os(SESSIONS_VARIABLE).filter(|path| !path.is_empty());
    given.map_or_else(|| folder().join("sessions"), PathBuf::from)
}

pub(crate) fn artifacts() -> PathBuf {
    folder().join("artifacts")
}

/// Puts embedded files on disk, once, in a folder that is named by their content.
pub fn unpack(name: &str, files: &[(&str, &str)]) -> io::Result<PathBuf> {
    unpack_known(name, &dcc_contract::digest(files), files.iter().map(|(path, _)| *path), files)
}

/// The same, for files whose digest and paths were worked out before.
pub(crate) fn unpack_known<'a>(
    name: &str,
    digest: &str,
    mut paths: impl Iterator<Item = &'a str>,
    files: &[(&str, &str)],
) -> io::Result<PathBuf> {
    let target = folder().join(name).join(digest);
    if !paths.all(|path| target.join(path).is_file()) {
        // Each file appears whole or not at all, since other processes may be doing the same.
        let temporary =
            target.join(format!(".{}-{:?}", std::process::id(), std::thread::current().id()));
        for (path, text) in files {
            let path = target.join(path);
            // Windows cannot replace a file that a host is reading.
            if path.is_file() {
                continue;
            }
            fs::create_dir_all(path.parent().unwrap_or(&target))?;
            fs::write(&temporary, text)?;
            fs::rename(&temporary, path)?;
        }
    }
    // For an app from the Store, and so for its sidecar, Windows puts new files in a place of the
    // app's own. A host finds them only by their real path.
    let Some((first, _)) = files.first().filter(|_| cfg!(windows)) else { return Ok(target) };
    let real = dunce::canonicalize(target.join(first))?;
    Ok(real.ancestors().nth(first.split('/').count()).map_or(target, PathBuf::from))
}
