//! The command `call`.

use std::io;

use dcc_contract::Effect;
use serde_json::{Value, json};

use super::caller::{Caller, answer, parse_params};
use crate::bridge::within;
use crate::operation::text;
use crate::registry::Body;
use crate::roots::{self, Roots};
use crate::sessions::hold::Hold;
use crate::{Call, Error, ErrorCode, Registry};

/// Run one operation
#[derive(clap::Args)]
pub struct CallArgs {
    /// The operation's key
    key: String,
    /// The parameters as a JSON object, or - to read them from stdin
    #[arg(long, value_name = "JSON", default_value = "{}")]
    params: String,
    #[command(flatten)]
    caller: Caller,
    /// The contract's hash that a forwarding script was generated for
    #[arg(long, hide = true)]
    contract: Option<String>,
    /// The parameters are stdin's first line, its end cancels, and progress goes to stdout
    #[arg(long, hide = true)]
    supervised: bool,
    /// The effect of the body that makes this call, under dcc-mcp-core
    #[arg(long, hide = true, value_parser = |name: &str| serde_json::from_value::<Effect>(name.into()))]
    within: Option<Effect>,
    /// That body has the host's main thread, so say where the script is, and run nothing
    #[arg(long, hide = true)]
    locate: bool,
}

impl CallArgs {
    /// Makes the call and prints how it went. `Ok(false)` for a call that failed.
    pub fn answer(self, registry: Registry, call: Call, as_json: bool) -> Result<bool, Error> {
        let params = parse_params(&match (self.supervised, self.params.as_str()) {
            (true, _) => io::stdin().lines().next().transpose()?.unwrap_or_default(),
            (false, "-") => io::read_to_string(io::stdin())?,
            (false, given) => given.into(),
        })?;
        let call = self.caller.call(call, registry.policy);
        answer(call, self.supervised, as_json, |call| self.call(&registry, params, call))
    }

    fn call(&self, registry: &Registry, params: Value, mut call: Call) -> Result<String, Error> {
        let (key, entry) = (&self.key, registry.find(&self.key));
        if self
            .contract
            .as_ref()
            .is_some_and(|theirs| !entry.as_ref().is_ok_and(|it| it.hash() == theirs))
        {
            let message = format_args!(
                "this program and the skill disagree about {key}: run `dcc-skills generate`, and build it again"
            );
            return Err(Error::new(ErrorCode::StaleContract, message));
        }
        let entry = entry?;
        within(self.within, &entry.contract)?;
        if self.locate {
            let Body::Script(script) = &entry.body else {
                let why = format_args!(
                    "under dcc-mcp-core, a body cannot call {key}, which is no script of its host"
                );
                return Err(Error::new(ErrorCode::Unsupported, why));
            };
            let mut place = json!(script.place(&script.root()?)?);
            place["params"] = registry.validate(&entry.contract, &params, &call)?.params;
            return Ok(place.to_string());
        }
        if let Some(roots) = std::env::var(roots::VARIABLE).ok().filter(|_| self.supervised) {
            let folders: Option<_> = serde_json::from_str(&roots).map_err(Error::failed)?;
            call.roots = folders.map(|folders| Roots { folders, unasked: None });
        }
        // Only a program that forwards an agent's call names a contract or an effect.
        call.is_by_person = self.contract.is_none() && self.within.is_none();
        if !call.is_by_person {
            call.holds = Hold::inherited()?;
        }
        registry.admit(key, &params, &call)?.run().map(text)
    }
}
