//! The one engine of workflows and plans: check every step, then run them as one change.

mod journal;
mod run;
mod step_result;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use dcc_contract::hint::nearest;
use dcc_contract::json::integer;
use dcc_contract::plan::{Called, Checked, Fault, Plan, Scope, place};
use dcc_contract::{Contract, Effect};
use serde::Serialize;
use serde_json::{Value, json};

pub(crate) use self::journal::Journal;
use self::run::Run;
use crate::operation::{Json, json};
use crate::registry::{Entry, checked_result};
use crate::sessions::PROMPT;
use crate::{Bridge, Call, Context, Error, ErrorCode, Policy};

const MAX_LISTED_FAULTS: usize = 10;
const LEAST_TIMEOUT_SECS: u32 = 60;

/// Steps, with the hosts that they name.
struct Steps<'a> {
    plan: Plan<'a>,
    own: &'a Contract,
    home: Arc<Bridge>,
    /// By their names as written.
    others: HashMap<&'a str, Result<Arc<Bridge>, Error>>,
}

pub(crate) fn of_workflow(
    entry: &Entry,
    document: &Value,
    params: Value,
    context: Context,
) -> Result<Json, Error> {
    let steps = Steps::new(&entry.host.id, &entry.contract, document, &context)?;
    let context = Context { call: Call { is_lenient: false, ..context.call }, ..context };
    let calls = steps.calls(&|_| true, &context)?;
    steps.admit(&calls, &context)?;
    Run::new(&steps, params, context)
        .through(|result, _| checked_result(&entry.contract, &json(result.unwrap_or(json!({})))?))
}

/// Steps that no manifest declares: an agent's, or a file's.
pub(crate) struct Given<'a> {
    pub host: &'a str,
    /// A map with `steps`. It may have `result`, the values of `params`, and a workflow's `key` and `effect`.
    pub document: &'a Value,
    /// Whether a step may call this operation.
    pub is_offered: &'a dyn Fn(&Entry) -> bool,
    /// With its policy and its reach.
    pub call: Call,
}

#[derive(Serialize)]
struct DryRun {
    valid: bool,
    /// As they are written, so a loop's count once.
    step_count: usize,
    effect: Effect,
    /// What the plan would still need.
    approval: Option<String>,
}

impl Given<'_> {
    /// What the steps are checked against, in place of a declaration.
    fn contract(&self) -> Contract {
        let given = self.document["params"].as_object().into_iter().flatten();
        let fields: Value = given.clone().map(|(name, value)| (name, schema_of(value))).collect();
        let names: Value = given.map(|(name, _)| &**name).collect();
        Contract {
            key: self.document["key"].as_str().unwrap_or("plan").into(),
            description: String::new(),
            effect: serde_json::from_value(self.document["effect"].clone()).unwrap_or(Effect::Raw),
            idempotent: false,
            destructive: true,
            timeout_secs: LEAST_TIMEOUT_SECS,
            is_async: false,
            tool_name: None,
            deprecated: None,
            aliases: Vec::new(),
            params: json!({"type": "object", "properties": fields, "required": names, "additionalProperties": false}),
            result: json!({"type": "object"}),
            types: Arc::default(),
        }
    }

    pub fn faults(&self) -> Vec<Fault> {
        let (own, context) = (self.contract(), self.call.clone().into());
        let checked = |steps: Steps| steps.check(self.is_offered, &context).faults;
        let steps = || Steps::new(self.host, &own, self.document, &context);
        Plan::read(self.document)
            .map_or_else(|fault| vec![fault], |_| steps().map(checked).unwrap_or_default())
    }

    pub fn dry_run(&self) -> Result<Json, Error> {
        let (own, context) = (self.contract(), self.call.clone().into());
        let steps = Steps::new(self.host, &own, self.document, &context)?;
        let calls = steps.calls(self.is_offered, &context)?;
        // A path outside the roots is named too, before anyone is asked to approve.
        let policy = Some(Policy::default().allow_mutation().allow_raw_execution());
        let allowed = Call { policy, ..self.call.clone().approved() };
        let outside = match steps.admit(&calls, &allowed.into()) {
            Err(error) if error.code() == ErrorCode::ApprovalRequired => Some(error),
            Err(error) if error.code() != ErrorCode::NoSession => return Err(error),
            _ => None,
        };
        let refusals = apply_policy(&calls, &context).err().into_iter().chain(outside);
        let approval = refusals.map(|error| error.to_string()).reduce(|a, b| format!("{a}. {b}"));
        json(DryRun { valid: true, step_count: calls.len(), effect: strongest(&calls), approval })
    }

    pub fn run(&self) -> Result<Json, Error> {
        let own = self.contract();
        let context = Context::inside(&own, self.call.policy.unwrap_or_default(), &self.call);
        let steps = Steps::new(self.host, &own, self.document, &context)?;
        let calls = steps.calls(self.is_offered, &context)?;
        steps.admit(&calls, &context)?;
        let longest =
            calls.iter().map(|call| call.contract.timeout_secs).fold(own.timeout_secs, u32::max);
        let context =
            context.lasting(self.call.timeout.unwrap_or(Duration::from_secs(longest.into())));
        Run::new(&steps, self.document["params"].clone(), context)
            .through(|result, summary| result.map_or_else(|| json(summary), json))
    }
}

impl<'a> Steps<'a> {
    fn new(
        host: &str,
        own: &'a Contract,
        document: &'a Value,
        context: &Context,
    ) -> Result<Self, Error> {
        let (plan, reach) = (Plan::read(document).map_err(|it| refusal(&[it]))?, context.reach()?);
        let mut others = HashMap::new();
        for name in plan.calls().into_iter().filter_map(|(host, _)| host) {
            others.entry(name).or_insert_with(|| reach.open(name));
        }
        Ok(Self { plan, own, home: reach.open(host)?, others })
    }

    /// Takes a host's id, or its name as a step has it.
    fn bridge(&self, host: &str) -> Result<&Bridge, Error> {
        let mut opened = [&self.home].into_iter().chain(self.others.values().flatten());
        match opened.find(|bridge| bridge.host.id == host) {
            Some(bridge) => Ok(bridge),
            None => self.others[host].as_deref().map_err(Error::clone),
        }
    }

    fn check(&self, is_offered: &dyn Fn(&Entry) -> bool, context: &Context) -> Checked<'_> {
        let find = |host: &str, key: &str| {
            let Bridge { host, registry } = self.bridge(host).map_err(|error| error.to_string())?;
            let found = registry.get(key).filter(|entry| is_offered(entry));
            found.map(|entry| (&*host.id, &*entry.contract)).ok_or_else(|| {
                let offered = registry.entries().filter(|entry| is_offered(entry));
                match nearest(key, offered.map(|entry| &*entry.contract.key)) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None if registry.keys().next().is_none() => {
                        "this program has none for it; `files` needs that feature of dcc-ops".into()
                    }
                    None => "the operation catalog lists those that there are".into(),
                }
            })
        };
        let (host, is_lenient) = (&*self.home.host.id, context.call.is_lenient);
        self.plan.check(&Scope { host, own: self.own, find: &find, is_lenient })
    }

    fn calls(
        &self,
        is_offered: &dyn Fn(&Entry) -> bool,
        context: &Context,
    ) -> Result<Vec<Called<'_>>, Error> {
        let Checked { calls, faults } = self.check(is_offered, context);
        if faults.is_empty() { Ok(calls) } else { Err(refusal(&faults)) }
    }

    /// Refuses now whatever a step would be refused for later, as far as that can be known.
    fn admit(&self, calls: &[Called], context: &Context) -> Result<(), Error> {
        apply_policy(calls, context)?;
        // The call is made again once the client has given its roots, so nothing may have run.
        let roots = context.call.roots.as_ref().filter(|_| strongest(calls) >= Effect::File);
        roots.map_or(Ok(()), |roots| roots.ask_client())?;
        let mut running = Vec::new();
        for called in calls {
            let (Bridge { host, registry }, contract) =
                (self.bridge(called.host)?, called.contract);
            let call = self.call_on(&host.id, &context.call).timeout(PROMPT);
            let mut ahead = || {
                if let Some(client) = registry
                    .client
                    .as_ref()
                    .filter(|_| called.is_certain && !running.contains(&called.host))
                {
                    client.choose_for(&call.clone().into())?;
                    running.push(called.host);
                }
                let Some(params) =
                    called.params.filter(|_| called.is_certain && contract.takes_path())
                else {
                    return Ok(());
                };
                // With no path it writes in place, and an earlier step may yet change that place.
                match registry.validate(contract, params, &call)?.paths.is_empty() {
                    true => Ok(()),
                    false => registry.admit(&contract.key, params, &call).map(drop),
                }
            };
            match ahead() {
                // A busy host is asked again when the step's turn comes.
                Err(error) if error.code() != ErrorCode::Timeout => {
                    return Err(at_step(called, &error));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The session that the caller named is one of the plan's own host.
    fn call_on(&self, host: &str, call: &Call) -> Call {
        let session = call.session.clone().filter(|_| host == self.home.host.id);
        Call { session, ..call.clone() }
    }
}

fn apply_policy(calls: &[Called], context: &Context) -> Result<(), Error> {
    let Call { approved, approval_hint, .. } = context.call;
    // The strongest needs all that any of them does.
    let strongest = strongest(calls);
    calls.iter().filter(|called| called.contract.effect == strongest).take(1).try_for_each(
        |called| {
            let admitted = context.policy().admit(called.contract, approved, approval_hint);
            admitted.map_err(|error| at_step(called, &error))
        },
    )
}

fn strongest(calls: &[Called]) -> Effect {
    calls.iter().map(|called| called.contract.effect).max().unwrap_or(Effect::Read)
}

fn at_step(called: &Called, error: &Error) -> Error {
    Error::new(error.code(), format_args!("{}: {error}", place(called.at)))
}

pub(crate) fn code_of(rule: &str) -> ErrorCode {
    match rule {
        "unknown-operation" => ErrorCode::UnknownOperation,
        "step-effect" => ErrorCode::ApprovalRequired,
        _ => ErrorCode::InvalidParams,
    }
}

fn refusal(faults: &[Fault]) -> Error {
    let mut lines = Vec::from_iter(faults.iter().take(MAX_LISTED_FAULTS).map(Fault::to_string));
    lines.dedup();
    Error::new(code_of(faults[0].rule), format_args!("{}\nNo step ran.", lines.join("\n")))
}

fn schema_of(value: &Value) -> Value {
    let kind = match value {
        Value::Null => return json!({}),
        Value::Bool(_) => "boolean",
        Value::Number(number) if integer(number).is_some() => "integer",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    json!({"type": kind})
}
