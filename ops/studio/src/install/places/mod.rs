//! The folders from which a host loads its start-up hook.

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use dcc_templates::host::hook::{LANGUAGE, Settings, VERSION};

use super::version::{self, Version};

const DEFAULT_LANGUAGE: &str = "ENU";

pub struct Machine<'a> {
    pub system: &'a str,
    pub variable: &'a dyn Fn(&str) -> Option<PathBuf>,
}

pub const THIS_MACHINE: Machine = Machine { system: std::env::consts::OS, variable: &variable };

fn variable(name: &str) -> Option<PathBuf> {
    let value = match name {
        // Windows may have moved it, such as into OneDrive.
        "Documents" => dirs::document_dir().or_else(|| Some(dirs::home_dir()?.join("Documents"))),
        // Git Bash sets it for itself, and a host that is started from the desktop does not see it.
        "HOME" if cfg!(windows) && std::env::var_os("MSYSTEM").is_some() => None,
        _ => std::env::var_os(name).map(PathBuf::from),
    };
    std::path::absolute(value?).ok()
}

/// One for each version that has left settings, and for each program that has not yet.
pub fn in_settings(
    settings: &Settings,
    machine: &Machine,
    programs: &[PathBuf],
    version_of: impl Fn(&Path) -> Option<Version>,
) -> BTreeSet<PathBuf> {
    let Some(pattern) = pattern(settings, machine) else { return BTreeSet::new() };
    let Some((before, after)) = pattern.split_once(VERSION) else {
        return [pattern.into()].into();
    };
    let (parent, start) = before.rsplit_once(['/', '\\']).unwrap_or((".", before));
    let (end, inside) = after.split_once(['/', '\\']).unwrap_or((after, ""));
    let parent = Path::new(parent);

    let version_in = |name: &str| {
        let middle = name.strip_prefix(start)?.strip_suffix(end)?;
        version::parse(middle.strip_suffix(settings.suffix).unwrap_or(middle))
    };
    let mut folders: Vec<_> =
        folders_in(parent).filter_map(|name| Some((version_in(&name)?, name))).collect();
    let would_migrate = settings.migrates && !folders.is_empty();
    let mut places = BTreeSet::new();
    for program in programs {
        if let Some(portable) = portable(settings, program) {
            places.insert(portable);
        } else if !would_migrate
            && let Some(version) = version_of(program)
            && folders.iter().all(|(known, _)| *known != version)
        {
            let name = format!("{start}{}{end}", version::spell(&version));
            folders.push((version, name));
        }
    }
    for (_, name) in folders.iter().filter(|(version, _)| **version >= *settings.oldest) {
        places.extend(by_language(&parent.join(name), inside));
    }
    places
}

/// The nearest folder, from this one upward, that is a project of the host.
pub fn project_above(folder: &Path, marker: &str) -> Option<PathBuf> {
    folder.ancestors().find(|folder| is_project(folder, marker)).map(Path::to_owned)
}

pub fn is_project(folder: &Path, marker: &str) -> bool {
    let pattern = format!("{}/{marker}", glob::Pattern::escape(&folder.to_string_lossy()));
    glob::glob(&pattern).is_ok_and(|found| found.flatten().any(|path| path.is_file()))
}

fn pattern(settings: &Settings, machine: &Machine) -> Option<String> {
    let mut here =
        settings.places.iter().filter(|(system, _)| ["any", machine.system].contains(system));
    here.find_map(|(_, place)| {
        let (name, rest) = place.split_at(place.find('/').unwrap_or(place.len()));
        let value = (machine.variable)(name.strip_prefix('$')?)?;
        let pattern = format!("{}{rest}", value.to_str()?);
        match settings.placeholder {
            Some(own) => Some(pattern.replace(own, VERSION)).filter(|it| it.contains(VERSION)),
            None => Some(pattern),
        }
    })
}

fn portable(settings: &Settings, program: &Path) -> Option<PathBuf> {
    let program = version::followed(program);
    let folder = program.parent()?;
    let mut places = settings.portable.iter().map(|place| folder.join(place));
    places.find(|place| place.parent().is_some_and(Path::is_dir))
}

fn by_language(folder: &Path, inside: &str) -> Vec<PathBuf> {
    if !inside.contains(LANGUAGE) {
        return vec![folder.join(inside)];
    }
    let is_code = |name: &String| name.len() == 3 && name.chars().all(|c| c.is_ascii_uppercase());
    let mut codes: Vec<_> = folders_in(folder).filter(is_code).collect();
    if codes.is_empty() {
        codes.push(DEFAULT_LANGUAGE.into());
    }
    codes.iter().map(|code| folder.join(inside.replace(LANGUAGE, code))).collect()
}

fn folders_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.path().is_dir()).flat_map(|entry| entry.file_name().into_string())
}
