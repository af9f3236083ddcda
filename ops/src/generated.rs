//! What generated modules call. Users keep those modules in their repositories, so although
//! nothing here is for them to call, none of it may change.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use dcc_contract::{Conform, Contract, Paths, Types};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::operation::{Declared, to_json, typed};
use crate::{Bridge, Context, Error, ErrorCode, Operation};

/// A handler trait's implementation, and the contracts of its module.
pub struct Skill<H> {
    contracts: HashMap<String, Arc<Contract>>,
    host: &'static str,
    handler: Arc<H>,
}

#[derive(Deserialize)]
struct Stored {
    types: Arc<Types>,
    operations: Vec<StoredContract>,
}

#[derive(Deserialize)]
struct StoredContract {
    /// Stated where a key has another contract on other hosts.
    hosts: Option<Vec<String>>,
    #[serde(flatten)]
    contract: Contract,
}

impl<H: Send + Sync + 'static> Skill<H> {
    pub fn new(contracts: &str, host: &'static str, handler: H) -> Self {
        let Stored { types, operations } = parse(contracts);
        let is_ours = |stored: &StoredContract| {
            stored.hosts.as_ref().is_none_or(|hosts| hosts.iter().any(|id| id == host))
        };
        let contracts =
            operations.into_iter().filter(is_ours).map(|StoredContract { contract, .. }| {
                (contract.key.clone(), Arc::new(Contract { types: types.clone(), ..contract }))
            });
        Self { contracts: contracts.collect(), host, handler: Arc::new(handler) }
    }

    pub fn bind<P, R>(
        &self,
        key: &'static str,
        method: fn(&H, P, &Context) -> Result<R, Error>,
    ) -> Operation
    where
        P: DeserializeOwned + 'static,
        R: Serialize + 'static,
    {
        let handler = self.handler.clone();
        let handler = typed(key, move |params, context| method(&handler, params, context));
        Operation {
            declared: Declared::Manifest {
                contract: self.contracts[key].clone(),
                host: self.host.into(),
            },
            handler,
        }
    }
}

/// The schemas of a union's forms.
pub struct Forms {
    texts: [&'static str; 2],
    parsed: OnceLock<(Arc<Types>, Vec<Value>)>,
}

impl Forms {
    pub const fn new(contracts: &'static str, forms: &'static str) -> Self {
        Self { texts: [contracts, forms], parsed: OnceLock::new() }
    }

    /// The place of the form that validation would choose, and the value as that form has it.
    pub fn first_to_fit<'de, D: Deserializer<'de>>(
        &self,
        input: D,
    ) -> Result<(usize, Value), D::Error> {
        let (types, forms) = self
            .parsed
            .get_or_init(|| (parse::<Stored>(self.texts[0]).types, parse(self.texts[1])));
        let value = Value::deserialize(input)?;
        let mut fitted = forms.iter().enumerate().filter_map(|(place, form)| {
            Some((place, Conform::new(types, Paths::Keep).check(form, &value).ok()?))
        });
        fitted.next().ok_or_else(|| serde::de::Error::custom("the value fits none of its forms"))
    }
}

/// The body of each method that a generated trait has for [`Bridge`].
pub fn forward<R: DeserializeOwned>(
    bridge: &Bridge,
    host: &str,
    key: &str,
    hash: &str,
    params: &impl Serialize,
    context: &Context,
) -> Result<R, Error> {
    let fault = |code, why: &dyn std::fmt::Display| Error::new(code, format_args!("{key}: {why}"));
    if bridge.host.id != host {
        return Err(fault(
            ErrorCode::Unsupported,
            &format_args!("this method is for {host}, and the bridge is to {}", bridge.host.id),
        ));
    }
    if bridge.registry.find(key)?.hash() != hash {
        return Err(fault(
            ErrorCode::StaleContract,
            &"the manifest has changed since this program was built",
        ));
    }
    let params = to_json(params).map_err(|why| fault(ErrorCode::InvalidParams, &why))?;
    serde_json::from_value(context.call_through(bridge, key, params)?)
        .map_err(|why| fault(ErrorCode::InvalidResult, &why))
}

/// Reads JSON that the generator checked against this very type.
pub fn parse<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json)
        .expect("the generated module was edited; run `dcc-skills generate --force`")
}
