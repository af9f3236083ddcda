//! Whether the entries that `config sync` wrote still start.

use std::path::Path;

use super::Check;
use crate::clients::{self, Scope};

pub fn check(folder: &Path) -> Vec<Check> {
    let mut checks = Vec::new();
    for file in clients::check(folder) {
        let (client, place) = (file.place.client.id, &file.place);
        let scope = match place.scope {
            Scope::User => "",
            Scope::Project => " --scope project",
            Scope::Local => " --scope local",
        };
        checks.extend(file.problem.map(|why| Check::problem(client, why, "correct the file")));
        checks.extend(file.entries.into_iter().map(|entry| match entry.problem {
            None => Check::ok(client, format!("{} starts, in {place}", entry.name)),
            Some(why) => Check::problem(
                client,
                format!("{} does not start, in {place}: {why}", entry.name),
                format!(
                    "dcc-skills config sync --client {client}{scope}, with the flags that you use"
                ),
            ),
        }));
    }
    checks
}
