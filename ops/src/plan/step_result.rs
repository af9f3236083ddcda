//! What a step gave. It stays text, since a tree of values takes many times the room.

use std::cell::RefCell;
use std::collections::HashMap;

use dcc_contract::json::difference;
use dcc_contract::plan::reference;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::operation::Json;

#[derive(Serialize)]
#[serde(transparent)]
pub(super) struct StepResult {
    pub text: Json,
    /// The fields that the plan has looked into. `None` stands for the whole.
    #[serde(skip)]
    read: RefCell<HashMap<Option<String>, Value>>,
}

impl StepResult {
    pub fn new(text: Json) -> Self {
        Self { text, read: RefCell::default() }
    }

    /// What a reference's path leads to.
    pub fn follow(&self, path: &[&str]) -> Result<Value, String> {
        let (field, rest) = match path {
            [field, rest @ ..] if self.text.get().starts_with('{') => (Some(*field), rest),
            _ => (None, path),
        };
        let (mut read, key) = (self.read.borrow_mut(), field.map(String::from));
        if !read.contains_key(&key) {
            let part =
                self.parse(field).map_err(|why| format!("a result cannot be read: {why}"))?;
            read.insert(key.clone(), part);
        }
        Ok(reference::follow(&read[&key], rest))
    }

    /// The first way in which it is not what a step expects.
    pub fn difference(&self, expected: &Value) -> Result<Option<String>, String> {
        let found = match expected.as_object() {
            Some(fields) => {
                let each = fields.keys().map(|name| Ok((name, self.follow(&[name])?)));
                each.collect::<Result<_, String>>()?
            }
            None => self.follow(&[])?,
        };
        Ok(difference(expected, &found, "result"))
    }

    fn parse(&self, field: Option<&str>) -> serde_json::Result<Value> {
        let Some(field) = field else { return serde_json::from_str(self.text.get()) };
        let fields: HashMap<String, &RawValue> = serde_json::from_str(self.text.get())?;
        serde_json::from_str(fields.get(field).map_or("null", |text| text.get()))
    }
}
