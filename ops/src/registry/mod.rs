//! The path that every call takes: validate, apply the policy, run, validate the result.

mod confine;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock, mpsc};
use std::time::Duration;

use dcc_contract::plan::MAX_DEPTH;
use dcc_contract::{Conform, Contract, Effect, Paths};
use dcc_manifest::model::{Hosts, Project};
use dcc_templates::host::Host;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::call::Base;
use crate::draft::Draft;
use crate::operation::{Declared, Handler, Json};
use crate::reach::Reach;
use crate::sessions::script::Script;
use crate::sessions::typed;
use crate::{Bridge, Call, Context, Error, ErrorCode, Operation, Policy, Sessions, plan};

/// What a main thread has on most systems, so that a handler runs here as it does when called.
const STACK_BYTES: usize = 8 << 20;

/// Operations by key, and the one path that every call takes.
///
/// ```
/// use dcc_ops::{Call, ErrorCode, Policy, Registry, dcc_operation, json, operations};
///
/// /// Remove the cached bakes.
/// #[dcc_operation(key = "cache.clear", effect = "file")]
/// fn clear() {}
///
/// let registry = Registry::new(operations![clear])?.with_policy(Policy::default().allow_mutation());
/// let refused = registry.call("cache.clear", json!({}), &Call::new()).unwrap_err();
/// assert_eq!(refused.code(), ErrorCode::ApprovalRequired);
/// assert_eq!(registry.call("cache.clear", json!({}), &Call::new().approved())?, json!({}));
/// # Ok::<(), dcc_ops::Error>(())
/// ```
#[derive(Clone)]
pub struct Registry {
    operations: BTreeMap<String, Arc<Entry>>,
    pub(crate) policy: Policy,
    /// The sessions of the application that its operations are for.
    pub(crate) client: Option<Arc<Sessions>>,
    pub(crate) reach: Option<Arc<Reach>>,
}

pub(crate) type LazyContract = LazyLock<Contract, Box<dyn FnOnce() -> Contract + Send>>;

/// An operation whose declaration has been checked.
pub(crate) struct Entry {
    /// A standard one is read when it is first used. Listing it takes only the fields below.
    pub contract: LazyContract,
    pub key: String,
    pub tool: String,
    pub effect: Effect,
    pub host: Host,
    #[cfg_attr(not(feature = "sidecar"), expect(dead_code))]
    pub skill: String,
    pub body: Body,
    pub draft: Option<Arc<Draft>>,
    /// Its entry of `tools/list` as JSON, if the build script wrote that.
    #[cfg_attr(not(feature = "sidecar"), expect(dead_code))]
    pub listed: Option<&'static str>,
    pub hash: OnceLock<String>,
}

pub(crate) enum Body {
    Handler(Handler),
    Script(Script),
    /// A map with `steps`, and perhaps `result`.
    Workflow(Value),
}

/// Parameters as a body receives them.
pub(crate) struct Valid {
    pub params: Value,
    pub paths: Vec<PathBuf>,
    /// The one that resolved a URL among them.
    session: Option<String>,
}

/// A call that has passed validation, the policy and the roots.
pub(crate) struct Admitted {
    pub entry: Arc<Entry>,
    pub params: Value,
    pub context: Context,
}

/// How long a handler is waited for. Either way it is asked to stop at its timeout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wait {
    Timeout,
    End,
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.keys()).finish()
    }
}

impl Registry {
    /// Takes its policy [from the environment](Policy::from_env).
    ///
    /// # Errors
    /// [`Internal`](ErrorCode::Internal) if two operations have one key or tool name, or a function has a type
    /// that a manifest could not declare.
    pub fn new(operations: impl IntoIterator<Item = Operation>) -> Result<Self, Error> {
        let entries = operations.into_iter().map(Entry::of).collect::<Result<Vec<_>, _>>()?;
        let mut keys = std::collections::HashSet::new();
        if let Some(second) = entries.iter().find(|entry| !keys.insert(&entry.contract.key)) {
            return Err(Error::new(
                ErrorCode::Internal,
                format_args!("two operations have the key {}", second.contract.key),
            ));
        }
        let mut tools = std::collections::HashMap::new();
        for Entry { key, tool, .. } in &entries {
            if let Some(first) = tools.insert(tool, key) {
                return Err(Error::new(
                    ErrorCode::Internal,
                    format_args!("both {first} and {key} map to the tool {tool}"),
                ));
            }
        }
        Ok(Self::of(entries))
    }

    pub(crate) fn of(entries: impl IntoIterator<Item = Entry>) -> Self {
        let mut operations = BTreeMap::new();
        operations.extend(entries.into_iter().map(|entry| (entry.key.clone(), Arc::new(entry))));
        Self { operations, policy: Policy::from_env(), client: None, reach: None }
    }

    pub(crate) fn in_sessions(
        self,
        host: &Host,
        client: &Arc<Sessions>,
        project: Option<&Project>,
    ) -> Self {
        let client_of_host = host.is_application().then(|| client.clone());
        let registry = Self { client: client_of_host, reach: None, ..self };
        let own = Bridge { host: host.clone(), registry: registry.clone() };
        let reach = Reach::new(own, project.map(|it| it.root.clone()), client.folder.clone());
        Self { reach: Some(reach.into()), ..registry }
    }

    /// Replaces the policy.
    #[must_use]
    pub fn with_policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// The keys, in order.
    pub fn keys(&self) -> impl Iterator<Item = &str> + Clone {
        self.operations.keys().map(String::as_str)
    }

    /// What each operation promises, in the order of their keys.
    pub fn contracts(&self) -> impl Iterator<Item = &Contract> {
        self.entries().map(|entry| &*entry.contract)
    }

    /// Whether an operation has this key.
    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Validates the parameters, applies the policy, runs the handler and validates its result.
    ///
    /// It blocks until the handler ends or the timeout passes. A relative `path` is taken against
    /// the working folder. A panic in the handler is a [`HostError`](ErrorCode::HostError).
    pub fn call(&self, key: &str, params: Value, call: &Call) -> Result<Value, Error> {
        typed(&self.admit(key, &params, call)?.run()?)
    }

    pub(crate) fn admit(&self, key: &str, params: &Value, call: &Call) -> Result<Admitted, Error> {
        let entry = self.find(key)?.clone();
        let (contract, policy) = (&*entry.contract, call.policy.unwrap_or(self.policy));
        let Valid { params, paths, session } = self.validate(contract, params, call)?;
        policy.admit(contract, call.approved, call.approval_hint)?;
        let timeout = call.timeout.unwrap_or(Duration::from_secs(contract.timeout_secs.into()));
        let mut context = Context::inside(contract, policy, call).lasting(timeout);
        if call.abandoned.len() > MAX_DEPTH {
            let why = format_args!("calls are inside each other past the limit of {MAX_DEPTH}");
            return Err(failure(ErrorCode::OperationFailed, contract, why));
        }
        context.call.reach = self.reach.clone().or(context.call.reach);
        if let (Some(_), Body::Script(_)) = (&session, &entry.body) {
            context.call.session = session;
        }
        let mut admitted = Admitted { entry, params, context };
        confine::confine(&mut admitted, paths, self.client.as_deref())?;
        Ok(admitted)
    }

    pub(crate) fn validate(
        &self,
        contract: &Contract,
        params: &Value,
        call: &Call,
    ) -> Result<Valid, Error> {
        let folder = match &call.base {
            Base::WorkingFolder => std::env::current_dir().ok(),
            Base::Folder(folder) => folder.clone(),
        };
        let (paths, session) = (RefCell::default(), OnceCell::new());
        let schemes = |scheme: &str| {
            let client = self.client.as_ref().filter(|client| client.knows_scheme(scheme))?;
            let session = session.get_or_init(|| client.choose_for(&call.clone().into()));
            session.as_ref().ok()?.schemes.get(scheme).cloned()
        };
        let checked =
            Conform::new(&contract.types, folder.as_deref().map_or(Paths::Refuse, Paths::Under))
                .lenient(call.is_lenient)
                .schemes(&schemes)
                .listing_paths(&paths)
                .check(&contract.params, params);
        let session = session.into_inner().transpose()?.map(|session| session.id);
        let params = checked.map_err(|mismatch| {
            failure(ErrorCode::InvalidParams, contract, mismatch.explain("the parameters"))
        })?;
        Ok(Valid { params, paths: paths.into_inner(), session })
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> + Clone {
        self.operations.values()
    }

    #[cfg(feature = "sidecar")]
    pub(crate) fn retain(&mut self, keep: impl Fn(&Entry) -> bool) {
        self.operations.retain(|_, entry| keep(entry));
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Arc<Entry>> {
        let renamed = || self.entries().find(|entry| entry.contract.keys().any(|it| it == key));
        self.operations.get(key).or_else(renamed)
    }

    pub(crate) fn find(&self, key: &str) -> Result<&Arc<Entry>, Error> {
        self.get(key).ok_or_else(|| {
            let hint = dcc_contract::hint::nearest(key, self.keys())
                .map(|near| format!("; did you mean {near}?"));
            Error::new(
                ErrorCode::UnknownOperation,
                format_args!("there is no operation {key:.80}{}", hint.unwrap_or_default()),
            )
        })
    }
}

impl Entry {
    pub fn new(contract: Contract, host: Host, skill: String, body: Body) -> Self {
        Self {
            key: contract.key.clone(),
            tool: contract.tool_name(&host.tool_prefix()),
            effect: contract.effect,
            contract: LazyLock::new(Box::new(|| contract)),
            host,
            skill,
            body,
            draft: None,
            listed: None,
            hash: OnceLock::new(),
        }
    }

    fn of(Operation { declared, handler }: Operation) -> Result<Self, Error> {
        let (contract, host, draft) = match declared {
            Declared::Manifest { contract, host } => (
                Arc::unwrap_or_clone(contract),
                Hosts::default().find(&host).cloned().unwrap_or_else(|_| Host::declared(&host)),
                None,
            ),
            Declared::Function(draft) => {
                let mut checked = draft.check()?;
                (checked.contract, checked.hosts.remove(0), Some(draft))
            }
        };
        let skill = format!("{}-{}", host.id, contract.key.split('.').next().unwrap_or_default())
            .replace('_', "-");
        Ok(Self { draft, ..Self::new(contract, host, skill, Body::Handler(handler)) })
    }

    /// Whether its body is the standard catalog's.
    pub fn is_standard(&self) -> bool {
        matches!(&self.body, Body::Script(script) if script.skill.root.is_none())
    }

    pub fn hash(&self) -> &str {
        self.hash.get_or_init(|| self.contract.hash())
    }
}

pub(crate) fn checked_result(contract: &Contract, result: &RawValue) -> Result<Json, Error> {
    let checked = Conform::new(&contract.types, Paths::Keep).check_text(&contract.result, result);
    let invalid = |why| failure(ErrorCode::InvalidResult, contract, why);
    let text = checked.map_err(|why| invalid(why.explain("the result")))?;
    RawValue::from_string(text).map_err(|why| invalid(why.to_string()))
}

impl Admitted {
    pub fn run(self) -> Result<Json, Error> {
        self.run_until(Wait::Timeout)
    }

    pub fn run_until(self, wait: Wait) -> Result<Json, Error> {
        let Self { entry, params, context } = self;
        context.check_cancelled()?;
        let result = match &entry.body {
            Body::Handler(handler) => {
                on_own_thread(handler.clone(), &entry.contract, params, context, wait)?
            }
            Body::Script(script) => script.call(&entry, params, false, &context)?,
            Body::Workflow(document) => {
                return plan::of_workflow(&entry, document, params, context);
            }
        };
        checked_result(&entry.contract, &result)
    }
}

/// A thread of its own lets the caller stop waiting, and lets an async handler block.
fn on_own_thread(
    handler: Handler,
    contract: &Contract,
    params: Value,
    context: Context,
    wait: Wait,
) -> Result<Json, Error> {
    let (sender, receiver) = mpsc::channel();
    let (timeout, its_context) = (context.time_left(), context.clone());
    std::thread::Builder::new()
        .name(contract.key.clone())
        .stack_size(STACK_BYTES)
        .spawn(move || {
            drop(sender.send(catch_unwind(AssertUnwindSafe(|| handler(params, &its_context)))))
        })
        .map_err(|error| failure(ErrorCode::Internal, contract, error))?;
    let mut outcome = receiver.recv_timeout(timeout).ok();
    let is_late = outcome.is_none();
    if is_late {
        context.time_out();
        outcome = if wait == Wait::End { receiver.recv().ok() } else { None };
    }
    match outcome {
        Some(Ok(Err(error))) if is_late && error.code() == ErrorCode::Cancelled => {
            Err(failure(ErrorCode::Timeout, contract, "it ran out of time, and stopped"))
        }
        Some(Ok(result)) => result,
        Some(Err(panic)) => {
            let text = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Err(failure(
                ErrorCode::HostError,
                contract,
                format_args!("the handler panicked: {}", text.unwrap_or("no message")),
            ))
        }
        None => Err(failure(
            ErrorCode::Timeout,
            contract,
            format_args!(
                "no result after {:.1} s; it has been asked to stop, and may yet take effect",
                timeout.as_secs_f64()
            ),
        )),
    }
}

fn failure(code: ErrorCode, contract: &Contract, why: impl std::fmt::Display) -> Error {
    Error::new(code, format_args!("{}: {why}", contract.key))
}
