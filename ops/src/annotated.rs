//! What `#[dcc_operation]` expands to calls of.

use std::any::Any;
use std::sync::Arc;

use dcc_manifest::lift::Rooted;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::draft::Draft;
use crate::generated::parse;
use crate::operation::{Declared, to_json, typed};
use crate::{Context, Error, ErrorCode, Operation};

#[diagnostic::on_unimplemented(message = "`{Self}` is not a `#[dcc_operation]`")]
pub trait Annotated {
    fn operation() -> Operation;
}

pub struct Declaration {
    key: &'static str,
    keys: Value,
    params: Value,
    generator: SchemaGenerator,
}

impl Declaration {
    pub fn new(key: &'static str, keys: &str) -> Self {
        let mut keys: Value = parse(keys);
        if keys["hosts"].is_null() {
            keys["hosts"] = dcc_templates::host::RUST.into();
        }
        let params = json!({"properties": {}, "required": []});
        Self {
            key,
            keys,
            params,
            generator: SchemaSettings::default().for_deserialize().into_generator(),
        }
    }

    pub fn param<T: JsonSchema + DeserializeOwned>(&mut self, name: &str, keywords: &str) {
        let mut schema = self.generator.subschema_for::<T>();
        schema.ensure_object().extend(parse::<Map<_, _>>(keywords));
        let mut schema = schema.to_value();
        mark_paths::<T>(&mut schema, self.generator.definitions_mut(), &|value| value);
        self.params["properties"][name] = schema;
        if let Some(required) = self.params["required"].as_array_mut() {
            required.push(name.into());
        }
    }

    pub fn default_of<T: Serialize>(&mut self, name: &str, default: T) {
        // The reason stands in for a value that JSON cannot hold, and is then refused as the default.
        self.params["properties"][name]["default"] = to_json(&default).unwrap_or_else(Value::from);
    }

    pub fn handled_by<R: Serialize + JsonSchema>(
        mut self,
        handler: impl Fn(&mut Params, &Context) -> Result<R, Error> + Send + Sync + 'static,
    ) -> Operation {
        let mut generator = SchemaSettings::default().for_serialize().into_generator();
        let result = Rooted {
            schema: generator.subschema_for::<R>().to_value(),
            definitions: generator.take_definitions(true),
        };
        let params =
            Rooted { schema: self.params, definitions: self.generator.take_definitions(true) };
        let key = self.key;
        Operation {
            declared: Declared::Function(Arc::new(Draft { key, keys: self.keys, params, result })),
            handler: typed(key, move |values, context| {
                handler(&mut Params { key, values }, context)
            }),
        }
    }
}

/// Roots bind only what is declared a `path`, and schemars has no mark for a `PathBuf`. But serde
/// names one that is given a number. `whole` gives a `T` that holds a value at this schema's place.
fn mark_paths<T: DeserializeOwned>(
    schema: &mut Value,
    definitions: &mut Map<String, Value>,
    whole: &dyn Fn(Value) -> Value,
) {
    let Some(keywords) = schema.as_object_mut() else { return };
    for (keyword, inner) in keywords.iter_mut() {
        match (keyword.as_str(), inner) {
            ("$ref", Value::String(reference)) => {
                let name = reference.rsplit('/').next().unwrap_or_default();
                // It is taken out meanwhile, so a type that holds itself is walked once.
                if let Some(mut definition) = definitions.get_mut(name).map(Value::take) {
                    mark_paths::<T>(&mut definition, definitions, whole);
                    definitions[name] = definition;
                }
            }
            ("items", item) => mark_paths::<T>(item, definitions, &|value| whole(json!([value]))),
            ("additionalProperties", item) => {
                mark_paths::<T>(item, definitions, &|value| whole(json!({"0": value})));
            }
            ("anyOf" | "oneOf" | "allOf", Value::Array(choices)) => {
                choices.iter_mut().for_each(|each| mark_paths::<T>(each, definitions, whole));
            }
            ("properties", Value::Object(fields)) => {
                let tags: Map<_, _> = (fields.iter())
                    .filter_map(|(name, field)| Some((name.clone(), field.get("const")?.clone())))
                    .collect();
                for (name, field) in fields {
                    mark_paths::<T>(field, definitions, &|value| {
                        whole(tags.clone().into_iter().chain([(name.clone(), value)]).collect())
                    });
                }
            }
            _ => {}
        }
    }
    let fault = serde_json::from_value::<T>(whole(0.into())).err();
    if keywords.contains_key("type")
        && fault.is_some_and(|fault| fault.to_string().ends_with("expected path string"))
    {
        keywords.insert("format".into(), "path".into());
    }
}

pub struct Params {
    key: &'static str,
    values: Map<String, Value>,
}

impl Params {
    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Error> {
        let value = self.values.swap_remove(name).unwrap_or_default();
        serde_json::from_value(value).map_err(|error| {
            Error::new(ErrorCode::InvalidParams, format_args!("{}: `{name}`: {error}", self.key))
        })
    }
}

/// `(&returned).dcc_kind().outcome(returned)` tells a `Result` from a plain value, under any alias:
/// method lookup reaches [`IsResult`] one reference sooner than [`IsPlain`].
pub trait IsResult {
    fn dcc_kind(&self) -> Fallible {
        Fallible
    }
}

pub trait IsPlain {
    fn dcc_kind(&self) -> Plain {
        Plain
    }
}

impl<T, E> IsResult for Result<T, E> {}
impl<T> IsPlain for &T {}

pub struct Fallible;
pub struct Plain;

impl Fallible {
    /// Our own error keeps its code. Any other is the body's refusal.
    pub fn outcome<T, E: std::fmt::Display + 'static>(
        self,
        returned: Result<T, E>,
    ) -> Result<T, Error> {
        returned.map_err(|error| {
            (&error as &dyn Any)
                .downcast_ref()
                .cloned()
                .unwrap_or_else(|| Error::failed(format_args!("{error:#}")))
        })
    }
}

impl Plain {
    pub fn outcome<T>(self, returned: T) -> Result<T, Error> {
        Ok(returned)
    }
}

/// Each call has a thread of its own, which is free to block.
pub fn block_on<F: Future>(future: F) -> F::Output {
    #[cfg(feature = "tokio")]
    let _inside = {
        static RUNTIME: std::sync::LazyLock<tokio::runtime::Runtime> =
            std::sync::LazyLock::new(|| {
                tokio::runtime::Runtime::new().expect("the system can start a few threads")
            });
        RUNTIME.enter()
    };
    pollster::block_on(future)
}
