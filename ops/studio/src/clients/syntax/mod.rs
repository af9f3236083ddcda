//! Reads and edits a client's file as text. No error quotes the file, which may hold secrets.

mod json;
mod lines;
mod toml;

use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value};

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Copy)]
pub enum Syntax {
    /// With comments and trailing commas.
    Json,
    Toml,
}

/// Entries by name.
pub type Servers = Map<String, Value>;

impl Syntax {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Toml => "toml",
        }
    }

    pub fn parse(self, text: &str) -> Result<Value> {
        let text = text.trim_start_matches(BYTE_ORDER_MARK);
        match self {
            Self::Json => json::parse(text),
            Self::Toml => toml::parse(text),
        }
    }

    pub fn servers(self, text: &str, keys: &[String]) -> Result<Servers> {
        Ok(std::mem::take(section(&mut self.parse(text)?, keys)?))
    }

    /// The text with exactly these servers, changed no more than that takes.
    pub fn with_servers(self, text: &str, keys: &[String], servers: &Servers) -> Result<String> {
        let body = text.trim_start_matches(BYTE_ORDER_MARK);
        let mut expected = self.parse(body)?;
        let old = std::mem::replace(section(&mut expected, keys)?, servers.clone());
        let edited = match self {
            Self::Json => json::edit(body, keys, &old, servers),
            Self::Toml => toml::edit(body, keys, &old, servers),
        }?;
        let mut found = self.parse(&edited).unwrap_or_default();
        ensure!(
            section(&mut found, keys).is_ok() && found == expected,
            "its layout cannot be edited without changing something else; \
             give each server an entry of its own, and each key only once"
        );
        Ok(format!("{}{edited}", &text[..text.len() - body.len()]))
    }
}

fn section<'a>(mut value: &'a mut Value, keys: &[String]) -> Result<&'a mut Servers> {
    let mut name = "the top level".to_owned();
    let mut keys = keys.iter();
    loop {
        if value.is_null() {
            *value = Map::new().into();
        }
        let Value::Object(map) = value else { bail!("{name} should be a map of names to values") };
        let Some(key) = keys.next() else { return Ok(map) };
        name = format!("`{key}`");
        value = map.entry(key).or_insert(Value::Null);
    }
}

/// The line and column of a byte.
pub fn position(text: &str, offset: usize) -> String {
    let before = &text[..text.floor_char_boundary(offset)];
    let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
    format!("line {}, column {column}", before.matches('\n').count() + 1)
}
