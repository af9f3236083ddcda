use anyhow::{Context, Result, anyhow};
use serde::Serialize;
use serde_json::{Map, Value};
use toml_edit::ser::ValueSerializer;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::lines::transplant;
use super::{Servers, position};

fn document(text: &str) -> Result<DocumentMut> {
    let text = text.replace("\r\n", "\n");
    text.parse().map_err(|error: toml_edit::TomlError| {
        let at = position(&text, error.span().map_or(0, |span| span.start));
        anyhow!("{at}: not valid TOML: {}", error.message())
    })
}

pub fn parse(text: &str) -> Result<Value> {
    toml_edit::de::from_document(document(text)?)
        .map_err(|_| anyhow!("it holds a value that cannot be read"))
}

pub fn edit(text: &str, keys: &[String], old: &Servers, new: &Servers) -> Result<String> {
    let mut document = document(text)?;
    let before = document.to_string();
    let mut section = document.as_item_mut();
    for key in keys {
        let mut table = Table::new();
        table.set_implicit(true);
        section = section[key].or_insert(table.into());
    }
    let as_tables = section.is_table();
    let section = section.as_table_like_mut().context("the servers are not a table")?;
    let comments = comments_above_removed(section, new);
    patch(section, old, new, as_tables)?;
    Ok(transplant(text, &before, &document.to_string(), &comments))
}

fn patch(
    table: &mut dyn TableLike,
    old: &Map<String, Value>,
    new: &Map<String, Value>,
    as_tables: bool,
) -> Result<()> {
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        let inner = table.get_mut(key).and_then(Item::as_table_like_mut);
        if let (Some(inner), Some(Value::Object(old)), Value::Object(new)) =
            (inner, old.get(key), value)
        {
            patch(inner, old, new, false)?;
            continue;
        }
        let mut value = value
            .serialize(ValueSerializer::new())
            .map_err(|_| anyhow!("`{key}` holds a value that TOML cannot"))?;
        if let Some(found) = table.get_mut(key).and_then(Item::as_value_mut) {
            *value.decor_mut() = found.decor().clone();
            *found = value;
            continue;
        }
        let item = match value {
            toml_edit::Value::InlineTable(entry) if as_tables => entry.into_table().into(),
            value => value.into(),
        };
        table.insert(key, item);
    }
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        table.remove(key);
    }
    Ok(())
}

/// The library takes them to be part of the table, but they may be about what stands above it.
fn comments_above_removed(section: &dyn TableLike, kept: &Servers) -> Vec<String> {
    let removed = section.iter().filter(|(name, _)| !kept.contains_key(*name));
    let above = removed.filter_map(|(_, item)| item.as_table()?.decor().prefix()?.as_str());
    above.flat_map(str::lines).filter(|line| line.contains('#')).map(str::to_owned).collect()
}
