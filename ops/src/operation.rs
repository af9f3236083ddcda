use std::fmt;
use std::sync::Arc;

use dcc_contract::Contract;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::draft::Draft;
use crate::{Context, Error, ErrorCode};

/// A result stays text. As a tree of values it takes many times its size.
pub(crate) type Json = Box<RawValue>;

pub(crate) fn json(value: impl Serialize) -> Result<Json, Error> {
    to_raw_value(&value).map_err(|error| Error::new(ErrorCode::Internal, error))
}

pub(crate) fn text(json: Json) -> String {
    Box::<str>::from(json).into()
}

pub(crate) type Handler = Arc<dyn Fn(Value, &Context) -> Result<Json, Error> + Send + Sync>;

/// A declaration with its handler, ready for a [`Registry`](crate::Registry).
///
/// [`operations!`](crate::operations) and the generated `<host>_operations` functions make them.
#[derive(Clone)]
pub struct Operation {
    pub(crate) declared: Declared,
    pub(crate) handler: Handler,
}

#[derive(Clone, Debug)]
pub(crate) enum Declared {
    Manifest { contract: Arc<Contract>, host: String },
    Function(Arc<Draft>),
}

impl fmt::Debug for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.declared.fmt(f)
    }
}

/// Wraps a handler of Rust types as one of JSON.
pub(crate) fn typed<P: DeserializeOwned, R: Serialize>(
    key: &'static str,
    handler: impl Fn(P, &Context) -> Result<R, Error> + Send + Sync + 'static,
) -> Handler {
    Arc::new(move |params, context| {
        let params = serde_json::from_value(params).map_err(|error| {
            Error::new(ErrorCode::InvalidParams, format_args!("{key}: {error}"))
        })?;
        match to_text(&handler(params, context)?) {
            // A handler that returns `()` has an empty result.
            Ok(text) if text.get() == "null" => to_text(&serde_json::Map::new()),
            other => other,
        }
        .map_err(|why| Error::new(ErrorCode::InvalidResult, format_args!("{key}: {why}")))
    })
}

fn to_text(value: &impl Serialize) -> Result<Json, String> {
    let text = to_raw_value(value).map_err(|error| error.to_string())?;
    // serde_json writes NaN as null, which would pass for "absent".
    if text.get().contains("null") && serde_value::to_value(value).is_ok_and(|it| !is_finite(&it)) {
        return Err("a number is not finite".into());
    }
    Ok(text)
}

/// By way of text, so that an `f32` of 0.1 stays 0.1.
pub(crate) fn to_json(value: &impl Serialize) -> Result<Value, String> {
    serde_json::from_str(to_text(value)?.get()).map_err(|error| error.to_string())
}

fn is_finite(value: &serde_value::Value) -> bool {
    use serde_value::Value::{F32, F64, Map, Newtype, Option, Seq};
    match value {
        F32(number) => number.is_finite(),
        F64(number) => number.is_finite(),
        Option(Some(inner)) | Newtype(inner) => is_finite(inner),
        Seq(items) => items.iter().all(is_finite),
        Map(entries) => entries.values().all(is_finite),
        _ => true,
    }
}
