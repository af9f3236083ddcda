//! JSON Schema, as schemars writes it, restated as a manifest's types.
//!
//! An annotated function becomes a manifest this way, and then passes through the same checks
//! and emitters as one that was typed.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use crate::names;
use crate::syntax::keywords::CONSTRAINTS;

/// Marks a schema as one of the manifest's built-in types.
pub const BUILT_IN_MARK: &str = "x-dcc-type";

/// Gathers the operations of one manifest, and the types that they share.
#[derive(Default)]
pub struct Lift {
    types: Map<String, Value>,
    operations: Map<String, Value>,
}

/// A schema, and the `$defs` that it refers to.
#[derive(Clone, Debug)]
pub struct Rooted {
    pub schema: Value,
    pub definitions: Map<String, Value>,
}

impl Lift {
    /// `keys` are the operation's own, such as `effect`. `params` is an object's schema.
    pub fn operation(&mut self, name: &str, mut keys: Value, params: &Rooted, result: &Rooted) {
        keys["params"] = self.merge(params).fields(&params.schema);
        let returns = self.merge(result).spec(&result.schema, false);
        match (&returns["type"], result.schema["type"] == "null") {
            (_, true) => keys["returns"] = json!({}),
            _ if returns == "json" => {}
            _ if returns["fields"].is_object() => keys["returns"] = returns["fields"].clone(),
            (Value::Null, _) => keys["returns"] = returns,
            (named, _) => keys["returns"] = named.clone(),
        }
        self.operations.insert(name.into(), keys);
    }

    pub fn into_manifest(self, name: &str) -> Value {
        let summaries = self
            .operations
            .values()
            .filter_map(|keys| keys["description"].as_str()?.split("\n\n").next());
        let all = summaries.collect::<Vec<_>>().join(" ").replace('\n', " ");
        let description =
            &all[..all.floor_char_boundary(crate::lower::MAX_SKILL_DESCRIPTION_BYTES)];
        json!({"name": name, "description": description, "types": self.types, "operations": self.operations})
    }

    /// Adds the definitions. One whose name is taken by another type gets a suffix.
    fn merge<'a>(&mut self, rooted: &'a Rooted) -> Reader<'a> {
        let names = rooted.definitions.keys().map(|theirs| (theirs.as_str(), type_name(theirs)));
        let mut reader = Reader { definitions: &rooted.definitions, names: names.collect() };
        loop {
            let mut lifted = Map::new();
            let clash = rooted.definitions.iter().find(|(theirs, schema)| {
                let (ours, spec) = (&reader.names[theirs.as_str()], reader.spec(schema, false));
                self.types.get(ours).is_some_and(|taken| *taken != spec)
                    || lifted.insert(ours.clone(), spec).is_some()
            });
            let Some((theirs, _)) = clash else {
                self.types.extend(lifted);
                return reader;
            };
            reader.names.entry(theirs).and_modify(|ours| {
                // The second choice of a `one_of` has that number already.
                let has_choices = self.types.get(ours).is_some_and(|it| it["one_of"].is_array());
                ours.push_str(if has_choices { "Other" } else { "2" });
            });
        }
    }
}

fn type_name(theirs: &str) -> String {
    let name = if names::is_type(theirs) { theirs.into() } else { names::pascal(theirs) };
    // The record of an operation's parameters is named `...Params`.
    if names::is_among(names::RESERVED_TYPES, &name) || name.ends_with("Params") {
        name + "Type"
    } else {
        name
    }
}

struct Reader<'a> {
    definitions: &'a Map<String, Value>,
    names: HashMap<&'a str, String>,
}

impl Reader<'_> {
    fn fields(&self, object: &Value) -> Value {
        let is_required = |name: &String| {
            object["required"].as_array().is_some_and(|names| names.iter().any(|each| each == name))
        };
        let is_variant = object["additionalProperties"] == false
            && object["properties"]
                .as_object()
                .is_some_and(|fields| fields.len() == 1 && fields.keys().all(is_required));
        let lifted =
            object["properties"].as_object().into_iter().flatten().map(|(name, schema)| {
                let mut field = long(self.spec(schema, true));
                // An `Option` is a field that may be left out, and null means just that. Null stays a
                // value where leaving it out would give a default, or lose an enum's variant.
                let has_default = !schema["default"].is_null();
                let may_be_null =
                    !has_default && !is_variant && field.shift_remove("nullable").is_some();
                if field.get("type") == Some(&json!("json")) && is_required(name) && !may_be_null {
                    field.insert("nullable".into(), true.into());
                }
                match schema.get("default").filter(|default| !default.is_null()) {
                    Some(default) => field.insert("default".into(), default.clone()),
                    None if may_be_null || !is_required(name) => {
                        field.insert("optional".into(), true.into())
                    }
                    None => None,
                };
                (name, short(field))
            });
        lifted.collect()
    }

    fn spec(&self, schema: &Value, may_be_null: bool) -> Value {
        let (schema, is_nullable) = without_null(schema);
        let mut spec = self.form(&schema);
        let is_built_in = schema.get(BUILT_IN_MARK).is_some();
        let is_vector =
            spec.get("type").and_then(Value::as_str).is_some_and(|name| name.starts_with("vec"));
        for keyword in CONSTRAINTS.iter().map(|keyword| keyword.name).chain(["description"]) {
            let is_said = (keyword == "format" && schema[keyword] != "uuid")
                || (is_vector && keyword.ends_with("Items"));
            if let Some(value) = schema
                .get(keyword)
                .filter(|_| !is_said && (!is_built_in || keyword == "description"))
            {
                spec.entry(keyword).or_insert(value.clone());
            }
        }
        if is_nullable && may_be_null {
            spec.insert("nullable".into(), true.into());
        }
        short(spec)
    }

    fn form(&self, schema: &Value) -> Map<String, Value> {
        let forms = schema["oneOf"].as_array().or(schema["anyOf"].as_array());
        let target = schema["$ref"].as_str().and_then(|link| link.rsplit('/').next());
        let has_fields = schema.get("properties").is_some();
        long(match (schema["type"].as_str(), target, forms) {
            _ if schema[BUILT_IN_MARK].is_string() => schema[BUILT_IN_MARK].clone(),
            // Several flattened enums, or an optional one. The Rust type enforces what is left open.
            _ if schema.get("allOf").is_some()
                || (schema["type"] == "object"
                    && forms.is_some_and(|forms| {
                        forms.iter().any(|form| form.get("oneOf").is_some())
                    })) =>
            {
                json!({"fields": self.fields(schema), "additional_fields": true})
            }
            // A tagged variant that wraps a struct: the tag joins the struct's own fields.
            (_, Some(target), _) if has_fields => {
                return self.form(&joined(
                    schema,
                    self.definitions.get(target).unwrap_or(&Value::Null),
                    "$ref",
                ));
            }
            (_, Some(target), _) => self.names.get(target).map_or("json", String::as_str).into(),
            (_, _, Some(forms)) => self.choice(schema, forms),
            (Some("string"), ..) if schema["format"] == "path" => "path".into(),
            (Some(scalar @ ("string" | "integer" | "number" | "boolean")), ..) => scalar.into(),
            (Some("array"), ..) => self.list(schema),
            (Some("object"), ..) => self.object(schema),
            _ => "json".into(),
        })
    }

    fn choice(&self, schema: &Value, forms: &[Value]) -> Value {
        let words = |form: &Value| match (&form["const"], form["enum"].as_array()) {
            _ if form["type"] != "string" => None,
            (Value::Null, words) => words.cloned(),
            (word, _) => Some(vec![word.clone()]),
        };
        if let Some(words) = forms.iter().map(words).collect::<Option<Vec<_>>>() {
            let notes = forms.iter().filter_map(|form| {
                Some(format!("{}: {}", form.get("const")?, form["description"].as_str()?))
            });
            let lines: Vec<_> = schema["description"]
                .as_str()
                .map(str::to_owned)
                .into_iter()
                .chain(notes)
                .collect();
            return json!({"type": "string", "enum": words.concat(), "description": lines.join("\n")});
        }
        // A flattened enum: each form has the fields that stand beside it.
        let beside = if schema.get("oneOf").is_some() { "oneOf" } else { "anyOf" };
        let whole = |form: &Value| {
            if schema.get("properties").is_some() {
                joined(schema, form, beside)
            } else {
                form.clone()
            }
        };
        self.one_of(forms.iter().map(whole))
    }

    fn one_of(&self, forms: impl Iterator<Item = Value>) -> Value {
        let mut distinct = Vec::new();
        for form in forms.map(|form| self.spec(&form, true)) {
            // A union inside a union gives its own forms.
            let inner = self
                .names
                .iter()
                .find(|(_, ours)| form == ***ours || form["type"] == ***ours)
                .map(|(theirs, _)| &self.definitions[*theirs]);
            let inner = inner
                .filter(|schema| schema.get("oneOf").is_some())
                .map(|schema| self.spec(schema, true));
            for form in
                inner.and_then(|inner| inner["one_of"].as_array().cloned()).unwrap_or(vec![form])
            {
                if !distinct.contains(&form) {
                    distinct.push(form);
                }
            }
        }
        if distinct.len() == 1 { distinct.remove(0) } else { json!({"one_of": distinct}) }
    }

    fn list(&self, schema: &Value) -> Value {
        // Clients take no tuples. The Rust type still enforces each position.
        let each = match schema["prefixItems"].as_array() {
            Some(positions) => self.one_of(positions.iter().cloned()),
            None => self.spec(&schema["items"], true),
        };
        match schema["minItems"]
            .as_u64()
            .filter(|_| schema["minItems"] == schema["maxItems"] && each == "number")
        {
            Some(length @ 2..=4) => format!("vec{length}").into(),
            _ => collection("list", each),
        }
    }

    fn object(&self, schema: &Value) -> Value {
        let by_pattern =
            schema["patternProperties"].as_object().and_then(|patterns| patterns.values().next());
        match (
            schema.get("properties"),
            by_pattern.or(schema.get("additionalProperties")).filter(|others| **others != false),
        ) {
            (None, Some(each)) => collection("map", self.spec(each, true)),
            (_, Some(_)) => json!({"fields": self.fields(schema), "additional_fields": true}),
            (_, None) => json!({"fields": self.fields(schema)}),
        }
    }
}

fn collection(kind: &str, each: Value) -> Value {
    match each {
        Value::String(name) => format!("{kind}<{name}>").into(),
        each => json!({"type": kind, "items": each}),
    }
}

/// `inner`, with the fields of `outer` as well. `link` is the keyword that led from one to the other.
fn joined(outer: &Value, inner: &Value, link: &str) -> Value {
    let mut whole = outer.as_object().cloned().unwrap_or_default();
    whole.retain(|keyword, _| keyword != link && keyword != "description" && keyword != "default");
    for (keyword, theirs) in inner.as_object().into_iter().flatten() {
        match (whole.get_mut(keyword), theirs.clone()) {
            (Some(Value::Object(ours)), Value::Object(theirs)) if keyword == "properties" => {
                ours.extend(theirs)
            }
            (Some(Value::Array(ours)), Value::Array(theirs)) if keyword == "required" => {
                ours.extend(theirs)
            }
            (_, theirs) => drop(whole.insert(keyword.clone(), theirs)),
        }
    }
    whole.into()
}

/// The schema of `T` from that of `Option<T>`, and whether it was one.
fn without_null(schema: &Value) -> (Value, bool) {
    let mut rest = schema.as_object().cloned().unwrap_or_default();
    let mut was_nullable = false;
    for keyword in ["type", "enum", "anyOf"] {
        let Some(Value::Array(choices)) = rest.get_mut(keyword) else { continue };
        let count = choices.len();
        choices.retain(|choice| {
            !(choice.is_null()
                || (keyword == "type" && choice == "null")
                || choice["type"] == "null")
        });
        was_nullable |= choices.len() < count;
        match (keyword, choices.clone().as_slice()) {
            ("type", [only]) => rest[keyword] = only.clone(),
            ("anyOf", [Value::Object(only)]) => {
                rest.shift_remove(keyword);
                for (keyword, value) in only {
                    rest.entry(keyword).or_insert(value.clone());
                }
            }
            _ => {}
        }
    }
    (rest.into(), was_nullable)
}

fn long(spec: Value) -> Map<String, Value> {
    match spec {
        Value::Object(keys) => keys,
        name => Map::from_iter([("type".into(), name)]),
    }
}

pub fn short(spec: Map<String, Value>) -> Value {
    match spec.get("type") {
        Some(name) if spec.len() == 1 => name.clone(),
        _ => spec.into(),
    }
}
