//! What each tool does.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use dcc_contract::Contract;
use dcc_manifest::model::IndexedFunction;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::answers::{self, Entries};
use super::arguments;
use super::built_in::BuiltIn;
use super::offer::{Offered, Sidecar, Tool};
use crate::call::Base;
use crate::operation::{Json, json};
use crate::registry::checked_result;
use crate::sessions::PROMPT;
use crate::sessions::script::helpers;
use crate::wire::Method;
use crate::{Call, Context, Error, ErrorCode, Policy, plan};

/// One client's chosen session. `None` where requests share no state.
pub(super) type Selection<'a> = Option<&'a Mutex<Option<String>>>;

pub(super) struct ToolCall<'a> {
    sidecar: &'a Sidecar,
    offered: &'a Offered,
    fault: Option<Error>,
    selection: Selection<'a>,
    call: Call,
}

/// `None` if there is no such tool.
pub(super) fn call(
    sidecar: &Sidecar,
    name: &str,
    mut arguments: Map<String, Value>,
    selection: Selection,
    call: Call,
) -> Option<Result<Json, Error>> {
    let (offered, fault) = sidecar.offered();
    let tool = offered.tool(name)?;
    let named = match arguments.shift_remove("session") {
        None | Some(Value::Null) => None,
        Some(Value::String(id)) => Some(id).filter(|id| !id.is_empty()),
        Some(port) => Some(port.to_string()),
    };
    let is_selecting = matches!(tool, Tool::BuiltIn(BuiltIn::SelectSession, _));
    let selected = selection
        .filter(|_| !is_selecting)
        .and_then(|selected| selected.lock().unwrap_or_else(PoisonError::into_inner).clone());
    let call = Call {
        // Only the boolean counts, however lenient the rest is.
        approved: arguments.shift_remove("approved") == Some(Value::Bool(true)),
        session: named.or(selected),
        base: Base::Folder(sidecar.project.clone()),
        project: sidecar.project.clone(),
        is_lenient: true,
        ..call
    };
    let this = ToolCall { sidecar, offered: &offered, fault, selection, call };
    Some(match tool {
        Tool::Operation(entry) => {
            this.operation(&entry.contract.key, &arguments.into(), &this.call)
        }
        Tool::BuiltIn(tool, contract) => offered
            .registry
            .validate(contract, &arguments.into(), &this.call)
            .and_then(|arguments| this.built_in(*tool, contract, arguments.params)),
    })
}

impl ToolCall<'_> {
    fn operation(&self, key: &str, params: &Value, call: &Call) -> Result<Json, Error> {
        let registry = &self.offered.registry;
        match registry.find(key) {
            Ok(entry) if entry.contract.is_async => {
                self.sidecar.jobs.start(registry, key, params, call)
            }
            Ok(_) => registry.admit(key, params, call)?.run(),
            // The operation may be in the manifest that cannot be read.
            Err(unknown) => Err(self.fault.as_ref().map_or(unknown.clone(), |fault| {
                Error::new(unknown.code(), format_args!("{unknown}\n{fault}"))
            })),
        }
    }

    fn built_in(&self, tool: BuiltIn, contract: &Contract, given: Value) -> Result<Json, Error> {
        let (sidecar, registry) = (self.sidecar, &self.offered.registry);
        let job =
            |id: &str, cancel| json(sidecar.jobs.report(id, cancel, registry, &sidecar.client)?);
        match tool {
            BuiltIn::Status => json(self.status()),
            BuiltIn::Sessions => {
                let selected = self.call.session.as_deref();
                json(answers::Sessions { sessions: sidecar.client.live(), selected })
            }
            BuiltIn::SelectSession => {
                let arguments::SelectSession { port } = typed(given)?;
                json(self.select(self.call.session.clone().or(port.map(|it| it.to_string())))?)
            }
            BuiltIn::OperationCatalog => json(self.catalog(typed(given)?)?),
            BuiltIn::ValidateOperation => json(self.validate(typed(given)?)?),
            BuiltIn::RunOperation => {
                let arguments::RunOperation { operation_key, params, timeout } = typed(given)?;
                let call =
                    Call { timeout: timeout.map(Duration::from_secs_f64), ..self.call.clone() };
                self.operation(&operation_key, &params.into(), &call)
            }
            BuiltIn::RunPlan => self.plan(typed(given)?),
            BuiltIn::JobStatus => job(&typed::<arguments::JobStatus>(given)?.job_id, false),
            BuiltIn::JobCancel => job(&typed::<arguments::JobCancel>(given)?.job_id, true),
            BuiltIn::IndexedToolCatalog => {
                let arguments::IndexedToolCatalog { page } = typed(given)?;
                let all =
                    self.indexed().map(|IndexedFunction { name, signature, summary, .. }| {
                        answers::Function { name, signature, summary }
                    });
                json(page.of(all, answers::Function::texts, Entries::Tools))
            }
            BuiltIn::CallIndexedTool => self.call_indexed(contract, typed(given)?),
            BuiltIn::NativeApiCatalog => {
                let arguments::NativeApiCatalog { path, page } = &typed(given)?;
                let arguments::Page { ref query, offset, limit } = *page;
                self.in_host(contract, &Method::NativeCatalog { path, query, offset, limit })
            }
        }
    }

    fn plan(&self, asked: arguments::RunPlan) -> Result<Json, Error> {
        let (arguments::RunPlan { steps, dry_run, timeout }, registry) =
            (asked, &self.offered.registry);
        let plan = plan::Given {
            host: &self.sidecar.host.id,
            document: &Value::from_iter([("steps", steps)]),
            is_offered: &|entry| self.sidecar.args.offers(entry),
            call: Call {
                policy: Some(registry.policy),
                reach: registry.reach.clone(),
                timeout: timeout.map(Duration::from_secs_f64),
                ..self.call.clone()
            },
        };
        if dry_run { plan.dry_run() } else { plan.run() }
    }

    fn catalog(&self, wanted: arguments::OperationCatalog) -> Result<answers::Listed<'_>, Error> {
        let registry = &self.offered.registry;
        let Some(key) = wanted.operation_key else {
            let all = registry.entries().map(|entry| answers::Operation::of(entry, false));
            return Ok(wanted.page.of(all, answers::Operation::texts, Entries::Operations));
        };
        let entries = Entries::Operations(vec![answers::Operation::of(registry.find(&key)?, true)]);
        Ok(answers::Listed { entries, total: 1, next_offset: None })
    }

    fn validate(&self, asked: arguments::ValidateOperation) -> Result<answers::Validated, Error> {
        let (registry, given) = (&self.offered.registry, asked.params.into());
        let contract = &registry.find(&asked.operation_key)?.contract;
        let params = registry.validate(contract, &given, &self.call)?.params;
        // A path outside the roots is named too, before anyone is asked to approve.
        let policy = Policy::default().allow_mutation().allow_raw_execution();
        let allowed = Call { policy: Some(policy), ..self.call.clone().approved().timeout(PROMPT) };
        let refusals = [
            registry.policy.admit(contract, self.call.approved, None).err(),
            registry.admit(&contract.key, &given, &allowed).err(),
        ];
        let approval = refusals
            .into_iter()
            .flatten()
            .filter(|error| error.code() != ErrorCode::NoSession)
            .map(|error| error.to_string())
            .reduce(|policy, roots| format!("{policy}. {roots}"));
        Ok(answers::Validated { valid: true, params, effect: contract.effect, approval })
    }

    fn call_indexed(
        &self,
        contract: &Contract,
        asked: arguments::CallIndexedTool,
    ) -> Result<Json, Error> {
        let arguments::CallIndexedTool { name, args, kwargs } = asked;
        let found = self.indexed().find(|function| function.name == name).ok_or_else(|| {
            let message = format_args!("the indexed tool catalog has no {name}");
            Error::new(ErrorCode::UnknownOperation, message)
        })?;
        self.offered.registry.policy.admit(contract, self.call.approved, None)?;
        let (module, function) = name.rsplit_once('.').unwrap_or_default();
        let project = self.sidecar.project.as_deref().unwrap_or(&found.root);
        let helpers = helpers(project, &self.offered.settings);
        let root = found.root.to_string_lossy().into();
        self.in_host(
            contract,
            &Method::CallFunction { root, module, function, args, kwargs, helpers },
        )
    }

    fn in_host(&self, contract: &Contract, method: &Method) -> Result<Json, Error> {
        let client = &self.sidecar.client;
        let context = Context::from(self.call.clone())
            .lasting(Duration::from_secs(contract.timeout_secs.into()));
        let session = client.choose(context.session())?;
        let result = client.request(&session, method, contract.effect.is_raw(), &context)?;
        checked_result(contract, &result)
    }

    fn indexed(&self) -> impl Iterator<Item = IndexedFunction> {
        self.offered
            .indexed
            .iter()
            .flat_map(|folder| self.sidecar.indexer.map(|index| index(folder)).unwrap_or_default())
    }

    fn status(&self) -> answers::Status<'_> {
        let (sidecar, registry) = (self.sidecar, &self.offered.registry);
        let ask = || sidecar.client.describe(&sidecar.client.choose(self.call.session.as_deref())?);
        let (state, session, message) = match sidecar.host.is_application().then(ask) {
            None => ("ready".into(), None, None),
            Some(Ok(live)) => (live.state.into(), Some(live), None),
            Some(Err(error)) => (error.code().to_string(), None, Some(error.to_string())),
        };
        answers::Status {
            host: &sidecar.host.id,
            state,
            session,
            message,
            operations: registry.keys().count(),
            switches: registry
                .policy
                .switches()
                .map(|(name, state)| (name, state == "1"))
                .collect(),
            project: sidecar.project.as_ref().map(|root| root.to_string_lossy().into()),
            roots: sidecar.roots.iter().map(|root| root.to_string_lossy().into()).collect(),
            project_error: self.fault.as_ref().map(Error::to_string),
        }
    }

    fn select(&self, wanted: Option<String>) -> Result<answers::Selected, Error> {
        let stateless = || {
            Error::new(
                ErrorCode::Unsupported,
                "this connection keeps no state, so pass `session` on each call",
            )
        };
        let (selection, client) = (self.selection.ok_or_else(stateless)?, &self.sidecar.client);
        let session =
            wanted.map(|wanted| client.describe(&client.choose(Some(&wanted))?)).transpose()?;
        // By id, which no later process shares, as one may share a port.
        *selection.lock().unwrap_or_else(PoisonError::into_inner) =
            session.as_ref().map(|live| live.session.id.clone());
        Ok(answers::Selected { session })
    }
}

fn typed<T: DeserializeOwned>(validated: Value) -> Result<T, Error> {
    serde_json::from_value(validated).map_err(|error| Error::new(ErrorCode::InvalidParams, error))
}
