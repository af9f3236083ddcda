//! Finds a host's program.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use dcc_templates::host::{Host, Language, Launcher, Start};

pub fn find(host: &Host) -> Result<(PathBuf, &'static Launcher)> {
    let variable = variable(host);
    let (path, launcher) = match (given(host)?, host.start) {
        (Some(path), _) if is_python(host, &path) => (path, &Launcher::PYTHON),
        (Some(path), Start::Headless(launcher)) => (path, launcher),
        (None, Start::Headless(launcher)) => {
            let on_path = launcher.programs.iter().find_map(|name| which::which(name).ok());
            let found = on_path.or_else(|| {
                installed(launcher, std::env::consts::OS, |name| std::env::var_os(name))
            });
            (
                found.ok_or_else(|| {
                    anyhow!("cannot find {}; set {variable} to its program", host.title)
                })?,
                launcher,
            )
        }
        (_, Start::Never) => bail!("`{}` is not an application, and needs no start", host.id),
        _ => bail!(
            "{} cannot run without a window; run `dcc-skills install --host {}`, open it, and use `dcc-skills call`",
            host.title,
            host.id
        ),
    };
    Ok((std::path::absolute(path)?, launcher))
}

/// Every copy of the application itself, in the order in which they are looked for.
pub fn all(host: &Host) -> Result<Vec<PathBuf>> {
    let Start::Headless(launcher) = host.start else { return Ok(Vec::new()) };
    let on_path = launcher.programs.iter().flat_map(which::which_all).flatten();
    let usual = in_places(launcher, std::env::consts::OS, |name| std::env::var_os(name));
    let given = given(host)?.filter(|path| *launcher == Launcher::PYTHON || !is_python(host, path));
    let mut found: Vec<_> = given.into_iter().chain(on_path).chain(usual.flatten()).collect();
    let mut seen = HashSet::new();
    found.retain(|path| seen.insert(path.canonicalize().ok()));
    Ok(found)
}

fn variable(host: &Host) -> String {
    format!("DCC_SKILLS_{}", host.id.to_uppercase())
}

fn given(host: &Host) -> Result<Option<PathBuf>> {
    let variable = variable(host);
    let given = std::env::var_os(&variable).filter(|given| !given.is_empty()).map(|given| {
        which::which(&given)
            .map_err(|_| anyhow!("{variable} is {}, which is not a program", given.display()))
    });
    given.transpose()
}

/// Such as one that has Blender as the `bpy` module.
fn is_python(host: &Host, path: &Path) -> bool {
    host.language == Language::Python
        && path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("python"))
}

/// The newest version in the first of the usual places that has any.
fn installed(
    launcher: &Launcher,
    system: &str,
    variable: impl Fn(&str) -> Option<OsString>,
) -> Option<PathBuf> {
    let version = |path: &PathBuf| {
        path.to_string_lossy()
            .split(|c: char| !c.is_ascii_digit())
            .flat_map(str::parse)
            .collect::<Vec<u64>>()
    };
    in_places(launcher, system, variable).find_map(|found| found.into_iter().max_by_key(version))
}

fn in_places(
    launcher: &Launcher,
    system: &str,
    variable: impl Fn(&str) -> Option<OsString>,
) -> impl Iterator<Item = Vec<PathBuf>> {
    launcher.places.iter().filter(move |(os, _)| *os == system).filter_map(move |(_, place)| {
        let pattern = match place.strip_prefix('$').and_then(|rest| rest.split_once('/')) {
            Some((name, rest)) => {
                format!("{}/{rest}", glob::Pattern::escape(variable(name)?.to_str()?))
            }
            None => place.to_string(),
        };
        Some(glob::glob(&pattern).ok()?.flatten().filter(|path| path.is_file()).collect())
    })
}

#[cfg(test)]
#[expect(clippy::disallowed_methods)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_blender_is_found_in_each_systems_own_place() {
        let hosts = dcc_manifest::model::Hosts::default();
        let Start::Headless(launcher) = hosts.find("blender").unwrap().start else { panic!() };
        // Only the places under a variable, so that what this machine has does not count.
        let places: Vec<_> =
            launcher.places.iter().copied().filter(|(_, place)| place.starts_with('$')).collect();
        let launcher = Launcher { places: places.leak(), ..*launcher };
        let layouts = [
            ("linux", "blender-VERSION-linux-x64/blender"),
            ("macos", "Applications/Blender VERSION.app/Contents/MacOS/Blender"),
            ("windows", "Blender Foundation/Blender VERSION/blender.exe"),
        ];
        for (system, layout) in layouts {
            let folder = tempfile::Builder::new().prefix("a [b]").tempdir().unwrap();
            let path = |version| folder.path().join(layout.replace("VERSION", version));
            for version in ["3.6", "4.10", "4.2"] {
                std::fs::create_dir_all(path(version).parent().unwrap()).unwrap();
                std::fs::write(path(version), "").unwrap();
            }
            assert_eq!(
                installed(&launcher, system, |_| Some(folder.path().into())),
                Some(path("4.10"))
            );
        }
    }
}
