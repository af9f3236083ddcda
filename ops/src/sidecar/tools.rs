//! What each tool does.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use dcc_codegen::contract::Contract;
use dcc_codegen::model::IndexedFunction;
use serde_json::{Map, Value, json};

use super::built_in::BuiltIn;
use super::offer::{Offered, Sidecar, Tool};
use crate::bridge::PROMPT;
use crate::bridge::script::with_settings;
use crate::call::Base;
use crate::registry::Entry;
use crate::{Call, Context, Error, ErrorCode, Policy};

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
) -> Option<Result<Value, Error>> {
    let (offered, fault) = sidecar.offered();
    let tool = offered.tools.get(name)?;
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
    fn operation(&self, key: &str, params: &Value, call: &Call) -> Result<Value, Error> {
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

    fn built_in(
        &self,
        tool: BuiltIn,
        contract: &Contract,
        mut arguments: Value,
    ) -> Result<Value, Error> {
        let (sidecar, registry) = (self.sidecar, &self.offered.registry);
        let text = |name: &str| arguments[name].as_str().unwrap_or_default();
        match tool {
            BuiltIn::Status => Ok(self.status()),
            BuiltIn::Sessions => {
                Ok(json!({"sessions": sidecar.client.live(), "selected": self.call.session}))
            }
            BuiltIn::SelectSession => self
                .select(self.call.session.clone().or(arguments.get("port").map(Value::to_string))),
            BuiltIn::OperationCatalog if arguments.get("operation_key").is_some() => {
                let entry = registry.find(text("operation_key"))?;
                let mut details = summary(entry);
                details["input_schema"] = entry.contract.input_schema().into();
                details["output_schema"] = entry.contract.output_schema().into();
                Ok(json!({"operations": [details], "total": 1}))
            }
            BuiltIn::OperationCatalog => {
                Ok(page("operations", registry.entries().map(|entry| summary(entry)), &arguments))
            }
            BuiltIn::ValidateOperation => {
                let contract = &registry.find(text("operation_key"))?.contract;
                let given = &arguments["params"];
                let params = registry.validate(contract, given, &self.call)?.params;
                // A path outside the roots is named too, before anyone is asked to approve.
                let policy = Policy::default().allow_mutation().allow_raw_execution();
                let allowed =
                    Call { policy: Some(policy), ..self.call.clone().approved().timeout(PROMPT) };
                let refusals = [
                    registry.policy.admit(contract, &self.call).err(),
                    registry.admit(&contract.key, given, &allowed).err(),
                ];
                let refusal = refusals
                    .into_iter()
                    .flatten()
                    .filter(|error| error.code() != ErrorCode::NoSession)
                    .map(|error| error.to_string())
                    .reduce(|policy, roots| format!("{policy}. {roots}"));
                Ok(
                    json!({"valid": true, "params": params, "effect": contract.effect, "approval": refusal}),
                )
            }
            BuiltIn::RunOperation => {
                let timeout = arguments["timeout"].as_f64().map(Duration::from_secs_f64);
                self.operation(
                    text("operation_key"),
                    &arguments["params"],
                    &Call { timeout, ..self.call.clone() },
                )
            }
            BuiltIn::JobStatus | BuiltIn::JobCancel => sidecar.jobs.report(
                text("job_id"),
                tool == BuiltIn::JobCancel,
                registry,
                &sidecar.client,
            ),
            BuiltIn::IndexedToolCatalog => {
                let listed = self.indexed().map(|function| json!({"name": function.name, "signature": function.signature, "summary": function.summary}));
                Ok(page("tools", listed, &arguments))
            }
            BuiltIn::CallIndexedTool => {
                let unknown = || {
                    Error::new(
                        ErrorCode::UnknownOperation,
                        format_args!("the indexed tool catalog has no {}", text("name")),
                    )
                };
                let found = self
                    .indexed()
                    .find(|function| function.name == text("name"))
                    .ok_or_else(unknown)?;
                registry.policy.admit(contract, &self.call)?;
                let (module, function) = found.name.rsplit_once('.').unwrap_or_default();
                let request = json!({
                    "method": "call_function",
                    "root": found.root.to_string_lossy(),
                    "module": module,
                    "function": function,
                    "args": arguments["args"],
                    "kwargs": arguments["kwargs"],
                });
                self.in_host(
                    contract,
                    with_settings(
                        request,
                        sidecar.project.as_deref().unwrap_or(&found.root),
                        &self.offered.settings,
                    ),
                )
            }
            BuiltIn::NativeApiCatalog => {
                arguments["method"] = "native_catalog".into();
                self.in_host(contract, arguments)
            }
        }
    }

    fn in_host(&self, contract: &Contract, request: Value) -> Result<Value, Error> {
        let client = &self.sidecar.client;
        let context = Context::from(self.call.clone())
            .lasting(Duration::from_secs(contract.timeout_secs.into()));
        client.request(
            &client.choose(context.session())?,
            request,
            contract.effect.is_raw(),
            &context,
        )
    }

    fn indexed(&self) -> impl Iterator<Item = IndexedFunction> {
        self.offered
            .indexed
            .iter()
            .flat_map(|folder| self.sidecar.indexer.map(|index| index(folder)).unwrap_or_default())
    }

    fn status(&self) -> Value {
        let (sidecar, registry) = (self.sidecar, &self.offered.registry);
        let mut status = json!({"host": sidecar.host.id, "state": "ready"});
        if sidecar.host.is_application() {
            match sidecar
                .client
                .choose(self.call.session.as_deref())
                .and_then(|session| sidecar.client.describe(&session))
            {
                Ok(session) => {
                    (status["state"], status["session"]) = (session["state"].clone(), session)
                }
                Err(error) => {
                    (status["state"], status["message"]) =
                        (json!(error.code()), error.to_string().into())
                }
            }
        }
        status["operations"] = registry.keys().count().into();
        status["switches"] =
            registry.policy.switches().map(|(switch, state)| (switch, state == "1")).collect();
        status["project"] = json!(sidecar.project.as_ref().map(|root| root.to_string_lossy()));
        status["roots"] = sidecar.roots.iter().map(|root| root.to_string_lossy()).collect();
        if let Some(fault) = &self.fault {
            status["project_error"] = fault.to_string().into();
        }
        status
    }

    fn select(&self, wanted: Option<String>) -> Result<Value, Error> {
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
            session.as_ref().and_then(|session| session["id"].as_str()).map(Into::into);
        Ok(json!({"session": session}))
    }
}

fn summary(entry: &Entry) -> Value {
    let contract = &entry.contract;
    json!({"key": contract.key, "skill": entry.skill, "effect": contract.effect, "async": contract.is_async, "description": contract.full_description()})
}

fn page(name: &str, entries: impl Iterator<Item = Value>, arguments: &Value) -> Value {
    let query = arguments["query"].as_str().unwrap_or_default().to_lowercase();
    let holds = |entry: &Value| {
        entry.as_object().into_iter().flatten().any(|(_, value)| {
            value.as_str().is_some_and(|text| text.to_lowercase().contains(&query))
        })
    };
    let all: Vec<_> = entries.filter(holds).collect();
    let [offset, limit] =
        ["offset", "limit"].map(|bound| arguments[bound].as_u64().unwrap_or_default() as usize);
    let next = Some(offset.saturating_add(limit)).filter(|next| *next < all.len());
    json!({name: all.iter().skip(offset).take(limit).collect::<Vec<_>>(), "total": all.len(), "next_offset": next})
}
