//! The sessions that answer, and the files of those that do not.

use std::collections::BTreeSet;

use dcc_ops::{Session, Sessions, home};

use super::Check;

pub fn check() -> Vec<Check> {
    let mut files = Session::files(&home::sessions());
    files.sort_by(|a, b| a.0.cmp(&b.0));
    let sessions = files.iter().filter_map(|(_, session)| session.as_ref());
    let hosts = BTreeSet::from_iter(sessions.map(|session| &session.host));
    let live = Sessions::live_of(hosts);
    let checks = files.iter().map(|(path, session)| {
        let fix = format!("delete {}", path.display());
        let Some(Session { id, host, version, pid, .. }) = session else {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            return Check::problem(&name, "this is not a session's file", fix);
        };
        match live.iter().find(|live| live.session.id == *id).map(|live| live.state) {
            Some(state) => Check::ok(id, format!("{host} {version} is {state} (pid {pid})")),
            None => Check::problem(id, format!("{host} has ended and left its file"), fix),
        }
    });
    checks.collect()
}
