//! What `sync` and `import` report of a file.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::places::Place;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Add,
    Update,
    Remove,
    /// It is as it should be.
    Keep,
    /// It is left out on purpose.
    Skip,
    /// It was asked for, and cannot be had.
    Refuse,
}

impl Action {
    pub fn word(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Update => "update",
            Self::Remove => "remove",
            Self::Keep => "keep",
            Self::Skip => "skip",
            Self::Refuse => "refuse",
        }
    }
}

pub struct Change {
    pub name: String,
    pub action: Action,
    pub detail: String,
}

impl Change {
    pub fn new(name: &str, action: Action, detail: impl ToString) -> Self {
        Self { name: name.into(), action, detail: detail.to_string() }
    }
}

pub struct Changes {
    pub place: Place,
    pub result: Result<(Vec<Change>, Option<PathBuf>)>,
}

impl Changes {
    pub fn entries(&self) -> impl Iterator<Item = &Change> {
        self.result.iter().flat_map(|(entries, _)| entries)
    }

    pub fn has(&self, actions: &[Action]) -> bool {
        self.entries().any(|change| actions.contains(&change.action))
    }

    pub fn is_changed(&self) -> bool {
        self.has(&[Action::Add, Action::Update, Action::Remove])
    }

    pub fn backup(&self) -> Option<String> {
        Some(self.result.as_ref().ok()?.1.as_ref()?.display().to_string())
    }

    pub fn error(&self) -> Option<String> {
        self.result.as_ref().err().map(|error| format!("{error:#}"))
    }

    pub fn to_json(&self) -> Value {
        let entries = self.entries().map(
            |one| json!({"name": one.name, "action": one.action.word(), "detail": one.detail}),
        );
        let mut file = json!(self.place);
        file["changed"] = self.is_changed().into();
        file["backup"] = self.backup().into();
        file["error"] = self.error().into();
        file["entries"] = entries.collect();
        file
    }
}
