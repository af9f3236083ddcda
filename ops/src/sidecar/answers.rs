//! What the sidecar's own tools answer.

use std::collections::BTreeMap;

use dcc_contract::Effect;
use serde::Serialize;
use serde_json::{Map, Value};

use super::arguments::Page;
use crate::LiveSession;
use crate::registry::Entry;

#[derive(Serialize)]
pub(super) struct Status<'a> {
    pub host: &'a str,
    /// A session's state, or the code of the error that stands in for one.
    pub state: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<LiveSession>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    pub operations: usize,
    pub switches: BTreeMap<String, bool>,
    pub project: Option<String>,
    pub roots: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project_error: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Sessions<'a> {
    pub sessions: Vec<LiveSession>,
    pub selected: Option<&'a str>,
}

#[derive(Serialize)]
pub(super) struct Selected {
    pub session: Option<LiveSession>,
}

#[derive(Serialize)]
pub(super) struct Validated {
    pub valid: bool,
    pub params: Value,
    pub effect: Effect,
    /// What the call would still need.
    pub approval: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Started {
    pub job_id: String,
}

#[derive(Serialize)]
pub(super) struct Operation<'a> {
    key: &'a str,
    skill: &'a str,
    effect: Effect,
    r#async: bool,
    description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_schema: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<Map<String, Value>>,
}

impl<'a> Operation<'a> {
    pub fn of(entry: &'a Entry, is_full: bool) -> Self {
        let contract = &*entry.contract;
        Self {
            key: &contract.key,
            skill: &entry.skill,
            effect: contract.effect,
            r#async: contract.is_async,
            description: contract.full_description(),
            input_schema: is_full.then(|| contract.input_schema()),
            output_schema: is_full.then(|| contract.output_schema()),
        }
    }

    pub fn texts(&self) -> Vec<&str> {
        vec![self.key, self.skill, self.effect.name(), &self.description]
    }
}

#[derive(Serialize)]
pub(super) struct Function {
    pub name: String,
    pub signature: String,
    pub summary: String,
}

impl Function {
    pub fn texts(&self) -> Vec<&str> {
        vec![&self.name, &self.signature, &self.summary]
    }
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Entries<'a> {
    Operations(Vec<Operation<'a>>),
    Tools(Vec<Function>),
}

/// One page of a catalog.
#[derive(Serialize)]
pub(super) struct Listed<'a> {
    #[serde(flatten)]
    pub entries: Entries<'a>,
    pub total: usize,
    pub next_offset: Option<usize>,
}

impl Page {
    /// This page of the entries that hold the query in one of their `texts`.
    pub fn of<'a, T>(
        &self,
        all: impl Iterator<Item = T>,
        texts: impl Fn(&T) -> Vec<&str>,
        named: fn(Vec<T>) -> Entries<'a>,
    ) -> Listed<'a> {
        let query = self.query.to_lowercase();
        let holds =
            |entry: &T| texts(entry).iter().any(|text| text.to_lowercase().contains(&query));
        let found: Vec<_> = all.filter(holds).collect();
        let (offset, limit, total) = (self.offset as usize, self.limit as usize, found.len());
        Listed {
            entries: named(found.into_iter().skip(offset).take(limit).collect()),
            total,
            next_offset: Some(offset.saturating_add(limit)).filter(|next| *next < total),
        }
    }
}
