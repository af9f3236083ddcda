//! Keys under `dcc-mcp`, which are dcc-mcp-core's to interpret.
//!
//! One value of the wrong type makes core drop a whole tools.yaml, so the keys that it is known
//! to read are checked here. Any other is carried over as it is.

use dcc_contract::Types;
use heck::ToSnakeCase;
use serde_json::{Map, Value, json};

use super::values;
use crate::diagnostic::Diagnostics;
use crate::syntax::manifest::Operation;
use crate::syntax::{Spanned, expected};
use crate::yaml::Node;

pub(super) fn of_operation(given: &Operation, out: &mut Diagnostics) -> Map<String, Value> {
    let is_adopted = given.entry.is_some();
    read(&given.dcc_mcp, out, |key| {
        Ok(match key {
            // What a hand-written tool told dcc-mcp-core, and a declaration has no word for.
            "name" if is_adopted => text(),
            "output_schema" if is_adopted && given.returns.is_none() => json!({"type": "object"}),
            "timeout_hint_secs" if is_adopted && given.timeout_secs.is_none() => {
                json!({"const": 0})
            }
            "annotations" if is_adopted => {
                let hints =
                    json!({"title": text(), "open_world_hint": flag(), "deferred_hint": flag()});
                json!({"type": "object", "properties": hints, "additionalProperties": false})
            }
            "name" | "description" => return Err(key),
            "input_schema" => return Err("params"),
            "output_schema" => return Err("returns"),
            "source_file" => return Err("script"),
            "thread_affinity" => return Err("affinity"),
            "deferred" | "deferred_hint" => return Err("execution"),
            "destructive_hint" => return Err("destructive"),
            "idempotent_hint" => return Err("idempotent"),
            "read_only" | "annotations" | "read_only_hint" | "open_world_hint" => {
                return Err("effect");
            }
            "destructive" | "idempotent" | "execution" | "affinity" => return Err(key),
            "timeout_hint_secs" => return Err("timeout_secs"),
            "group" | "intent" => text(),
            "requires_in_process" | "enforce_thread_affinity" | "defer_loading" => flag(),
            "required_capabilities" | "search_aliases" | "aliases" | "produces" | "requires" => {
                texts()
            }
            "job_strategy" => json!({"enum": ["monolithic", "chunked", "isolated"]}),
            "tool_role" => {
                json!({"enum": ["read_only", "action", "destructive", "escape_hatch", "debug_only"]})
            }
            "risk" => json!({"enum": ["low", "medium", "high", "host_script_execution"]}),
            "next_tools" => json!({"type": "object", "additionalProperties": texts()}),
            "side_effects" => {
                json!({"type": "object", "properties": {"targets": texts()}, "additionalProperties": flag()})
            }
            "call_examples" => {
                json!({"type": "array", "items": {"type": "object", "properties": {"note": text()}, "required": ["arguments"]}})
            }
            _ => json!({}),
        })
    })
}

pub(super) fn of_manifest(
    given: &Option<Spanned<Node>>,
    out: &mut Diagnostics,
) -> Map<String, Value> {
    read(given, out, |key| {
        Ok(match key {
            "dcc" => return Err("hosts"),
            "tools" => return Err("operations"),
            "version" | "layer" | "stage" | "search_hint" => text(),
            "tags" | "depends" => json!({"anyOf": [texts(), text()]}),
            "groups" => {
                let group = json!({
                    "type": "object",
                    "properties": {"name": text(), "description": text(), "tools": texts(), "default_active": flag(), "default-active": flag()},
                    "required": ["name"],
                });
                json!({"anyOf": [{"type": "array", "items": group}, text()]})
            }
            _ => json!({}),
        })
    })
}

/// `rule` gives a key's schema, or else the key of ours that it is generated from.
fn read(
    given: &Option<Spanned<Node>>,
    out: &mut Diagnostics,
    rule: impl Fn(&str) -> Result<Value, &str>,
) -> Map<String, Value> {
    let entries = given.as_ref().and_then(|node| {
        node.entries().or_else(|| expected("a map", node, "nest the keys under `dcc-mcp`", out))
    });
    let mut spellings = super::claims::Claims::new("dcc-mcp key");
    let mut kept = Map::new();
    for (key, entry) in entries.into_iter().flatten().filter(|(_, entry)| !entry.value.is_null()) {
        let name = key.to_snake_case();
        spellings.claim(
            if name == "aliases" { "search_aliases".into() } else { name.clone() },
            &entry.key,
            out,
        );
        match rule(&name) {
            Ok(schema) => drop(kept.insert(
                key.clone(),
                values::checked(&entry.value, &schema, &Types::new(), &format!("`{key}`"), out),
            )),
            Err(ours) => out.error(
                "misplaced-key",
                &entry.key,
                format!("`{key}` is generated"),
                format!("remove it; it follows from `{ours}`, outside `dcc-mcp`"),
            ),
        }
    }
    kept
}

fn text() -> Value {
    json!({"type": "string"})
}

fn texts() -> Value {
    json!({"type": "array", "items": text()})
}

fn flag() -> Value {
    json!({"type": "boolean"})
}
