//! A host as the rest of the workspace sees it: its record, and the files in its folder.

use std::borrow::Cow;
use std::sync::LazyLock;

use crate::File;
use crate::hosts::RECORDS;
pub use crate::record::*;

/// The host that reads files itself, with no application.
pub const FILES: &str = "files";
/// The host that searches a project's docs.
pub const KNOWLEDGE: &str = "knowledge";
/// The host that adds and lints skills.
pub const CREATOR: &str = "creator";
/// The host of operations that are written in Rust.
pub const RUST: &str = "rust";

/// Every format that some host can verify.
pub const FORMATS: &[&str] = &["fbx", "obj", "gltf", "glb", "stl", "ply", "usd", "abc", "psd"];

const fn in_rust(
    id: &'static str,
    title: &'static str,
    formats: &'static [&'static str],
) -> Record {
    let (language, start) = (Language::Rust, Start::Never);
    Record {
        id,
        title,
        formats,
        language,
        start,
        is_python_native: false,
        hook: None,
        ..Record::PYTHON
    }
}

/// These need no application. A `Provider` of dcc-ops gives each its operations.
const WITHOUT_APPLICATION: &[Record] = &[
    in_rust(FILES, "Files", &["fbx", "obj", "gltf", "glb", "stl", "ply", "usd", "psd"]),
    in_rust(KNOWLEDGE, "Knowledge", &[]),
    in_rust(CREATOR, "Skill Creator", &[]),
    in_rust(RUST, "Rust", &[]),
];

/// What every host that a project declares is like.
pub const DECLARED: Record = Record {
    formats: FORMATS,
    // The docs declare this one as their example.
    modules: &["nuke"],
    start: Start::Headless(&Launcher::PYTHON),
    ..Record::PYTHON
};

#[derive(Clone)]
pub struct Host {
    pub id: Cow<'static, str>,
    pub title: Cow<'static, str>,
    record: &'static Record,
}

impl std::ops::Deref for Host {
    type Target = Record;

    fn deref(&self) -> &Record {
        self.record
    }
}

impl PartialEq for Host {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Host {}

impl std::fmt::Debug for Host {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.id.fmt(f)
    }
}

impl Host {
    pub fn built_in() -> &'static [Self] {
        static ALL: LazyLock<Vec<Host>> = LazyLock::new(|| {
            let records = RECORDS.iter().chain(WITHOUT_APPLICATION);
            records
                .map(|record| Host { id: record.id.into(), title: record.title.into(), record })
                .collect()
        });
        &ALL
    }

    /// The built-in host that one of this module's constants names.
    pub fn of(id: &'static str) -> &'static Self {
        Self::built_in().iter().find(|host| host.id == id).expect("the id is a record's")
    }

    /// The one that is meant where none is named.
    pub fn default_one() -> &'static Self {
        Self::built_in().iter().find(|host| host.is_default).expect("one record is the default")
    }

    /// A plain Python host that a project declares.
    pub fn declared(id: &str) -> Self {
        Self { id: id.to_owned().into(), title: id.to_owned().into(), record: &DECLARED }
    }

    pub fn core_name(&self) -> &str {
        self.core_name.unwrap_or(&self.id)
    }

    /// What the names of its sidecar tools begin with.
    pub fn tool_prefix(&self) -> String {
        self.prefix.map_or_else(|| self.id.replace('_', ""), str::to_owned)
    }

    /// The id as an identifier can hold it.
    pub fn identifier(&self) -> &str {
        self.prefix.unwrap_or(&self.id)
    }

    /// Whether operations run in an application, which has sessions.
    pub fn is_application(&self) -> bool {
        self.language != Language::Rust
    }

    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        [&*self.id].into_iter().chain(self.core_name).chain(self.aliases.iter().copied())
    }

    /// What follows this host's name in a skill's name, such as `props` in `blender-props`.
    pub fn strip_from<'a>(&self, skill: &'a str) -> Option<&'a str> {
        self.spellings()
            .find_map(|name| skill.strip_prefix(&name.replace('_', "-"))?.strip_prefix('-'))
    }

    /// One file of the host's folder.
    pub fn file(&self, path: &str) -> Option<&'static str> {
        crate::file(&format!("hosts/{}/{path}", self.id))
    }

    /// The files under a part of the host's folder, such as `runtime`.
    pub fn files(&self, part: &str) -> impl Iterator<Item = File> + use<> {
        crate::under(&format!("hosts/{}/{part}", self.id))
    }
}
