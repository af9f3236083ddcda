//! Runs checked steps in turn. Those on the plan's own host are one change, kept or taken back.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use dcc_contract::plan::reference::{self, Reference, Root};
use dcc_contract::plan::{Action, Step, place};
use dcc_contract::{Contract, Effect};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::step_result::StepResult;
use super::{Journal, Steps};
use crate::operation::{Json, json};
use crate::registry::Body;
use crate::sessions::hold::Held;
use crate::{Bridge, Call, Context, Error, ErrorCode};

/// Steps that are begun, with each round of a loop.
const MAX_STEPS_RUN: usize = 100_000;

/// The answer of a plan that has no `result`.
#[derive(Serialize)]
pub(super) struct Summary<'a> {
    calls: usize,
    results: &'a IndexMap<&'a str, Option<StepResult>>,
    /// The last step's, unless it is kept under an id.
    #[serde(skip_serializing_if = "Option::is_none")]
    last: Option<StepResult>,
}

pub(super) struct Run<'a> {
    steps: &'a Steps<'a>,
    params: Value,
    context: Context,
    journal: Arc<Journal>,
    is_outermost: bool,
    /// By id. `None` for a step that was skipped.
    results: IndexMap<&'a str, Option<StepResult>>,
    /// Of each loop that is under way, the item and its number.
    items: Vec<(Value, usize)>,
    /// By host. No step goes to another process than an earlier one did.
    sessions: HashMap<&'a str, String>,
    held: Option<Held>,
    begun: usize,
    calls: usize,
}

impl<'a> Run<'a> {
    pub fn new(steps: &'a Steps<'a>, params: Value, mut context: Context) -> Self {
        let is_outermost = context.call.journal.is_none();
        let journal = context.call.journal.get_or_insert_default().clone();
        Self {
            steps,
            params,
            context,
            journal,
            is_outermost,
            results: IndexMap::new(),
            items: Vec::new(),
            sessions: HashMap::new(),
            held: None,
            begun: 0,
            calls: 0,
        }
    }

    /// Gives what `accept` makes of the plan's `result` and its summary. If `accept` refuses, that
    /// too is taken back.
    pub fn through(
        mut self,
        accept: impl FnOnce(Option<Value>, Summary) -> Result<Json, Error>,
    ) -> Result<Json, Error> {
        let outcome = self.all().and_then(|last| {
            let result = self.steps.plan.result.map(|result| self.fill(result)).transpose();
            let result = result.map_err(|why| Error::failed(format_args!("`result`: {why}")))?;
            accept(result, Summary { calls: self.calls, results: &self.results, last })
        });
        let released = self.release(outcome.is_ok());
        match outcome.and_then(|done| released.map(|()| done)) {
            Err(error) if self.is_outermost => Err(self.journal.explain(&error)),
            other => other,
        }
    }

    fn all(&mut self) -> Result<Option<StepResult>, Error> {
        let (steps, mut last) = (&self.steps.plan.steps, None);
        for (done, step) in steps.iter().enumerate() {
            self.context.progress(done as f64 / steps.len() as f64, place(&step.at));
            last = self.step(step, done + 1 == steps.len() && step.id.is_none())?;
        }
        Ok(last)
    }

    /// A result that is not `is_wanted`, and has no id, is let go at once.
    fn step(&mut self, step: &'a Step<'a>, is_wanted: bool) -> Result<Option<StepResult>, Error> {
        let outcome = self.begin(step).map_err(|error| self.blame(step, &error))?;
        let result = match &step.action {
            _ if !outcome => None,
            Action::ForEach { items, steps } => {
                let items = self.list(items).map_err(|error| self.blame(step, &error))?;
                Some(self.each(items, steps, is_wanted || step.id.is_some())?)
            }
            Action::Call { key, host, params, expect } => Some(
                self.call(*host, key, params, *expect).map_err(|error| self.blame(step, &error))?,
            ),
        };
        let Some(id) = step.id else { return Ok(result.filter(|_| is_wanted)) };
        let wanted =
            result.as_ref().filter(|_| is_wanted).map(|it| StepResult::new(it.text.clone()));
        self.results.insert(id, result);
        Ok(wanted)
    }

    /// Says whether the step is to run.
    fn begin(&mut self, step: &Step) -> Result<bool, Error> {
        self.begun += 1;
        self.context.check_cancelled()?;
        if self.begun > MAX_STEPS_RUN {
            return Err(Error::failed(format_args!("a plan runs at most {MAX_STEPS_RUN} steps")));
        }
        if self.context.time_left().is_zero() {
            return Err(Error::new(ErrorCode::Timeout, "the plan's time had run out before it"));
        }
        step.condition.map_or(Ok(true), |test| Ok(reference::is_true(&self.fill(test)?)))
    }

    fn list(&self, items: &Value) -> Result<Vec<Value>, Error> {
        match self.fill(items)? {
            Value::Array(items) if self.begun + items.len() <= MAX_STEPS_RUN => Ok(items),
            Value::Array(_) => {
                Err(Error::failed(format_args!("a plan runs at most {MAX_STEPS_RUN} steps")))
            }
            _ => Err(Error::new(ErrorCode::InvalidParams, "`for_each` did not get a list")),
        }
    }

    /// A loop gives a list, with the last step's result of each round.
    fn each(
        &mut self,
        items: Vec<Value>,
        steps: &'a [Step<'a>],
        is_wanted: bool,
    ) -> Result<StepResult, Error> {
        let mut rounds = Vec::new();
        for (index, item) in items.into_iter().enumerate() {
            self.items.push((item, index + 1));
            for (at, step) in steps.iter().enumerate() {
                let is_kept = is_wanted && at + 1 == steps.len();
                rounds.extend(self.step(step, is_kept)?);
            }
            self.items.pop();
        }
        for id in steps.iter().filter_map(|step| step.id) {
            self.results.shift_remove(id);
        }
        json(rounds).map(StepResult::new)
    }

    fn call(
        &mut self,
        host: Option<&str>,
        key: &str,
        params: &Value,
        expect: Option<&Value>,
    ) -> Result<StepResult, Error> {
        let bridge = host.map_or(Ok(&*self.steps.home), |host| self.steps.bridge(host))?;
        let (entry, params) = (bridge.registry.find(key)?, self.fill(params)?);
        let session = self.enter(bridge)?;
        let own_time = Duration::from_secs(entry.contract.timeout_secs.into());
        let timeout = Some(own_time.min(self.context.time_left()));
        let call = Call { session, timeout, listener: None, ..self.context.call.clone() };
        let result = StepResult::new(bridge.registry.admit(key, &params, &call)?.run()?);
        self.calls += 1;
        if !matches!(entry.body, Body::Workflow(_)) {
            self.note(bridge, &entry.contract, &result);
        }
        let expected = expect.map(|expect| self.fill(expect)).transpose()?;
        match expected.map_or(Ok(None), |it| result.difference(&it)).map_err(Error::failed)? {
            Some(why) => {
                Err(Error::failed(format_args!("{why}. It gave {:.2000}", result.text.get())))
            }
            None => Ok(result),
        }
    }

    /// Gives the session of a step's host. The plan's own is held from its first step there.
    fn enter(&mut self, bridge: &'a Bridge) -> Result<Option<String>, Error> {
        let (host, Some(client)) = (&*bridge.host.id, &bridge.registry.client) else {
            return Ok(None);
        };
        if !self.sessions.contains_key(host) {
            let session =
                client.choose_for(&self.steps.call_on(host, &self.context.call).into())?;
            self.sessions.insert(host, session.id.clone());
            if host == self.steps.home.host.id && self.context.hold_on(host).is_none() {
                self.held = client.hold(session, &self.steps.own.key, &self.context)?;
                self.context.call.holds.extend(self.held.iter().map(|held| held.hold.clone()));
            }
        }
        Ok(self.sessions.get(host).cloned())
    }

    fn note(&self, Bridge { host, .. }: &Bridge, contract: &Contract, result: &StepResult) {
        let key = &contract.key;
        self.journal.leave(match contract.effect {
            Effect::Read => return,
            Effect::Scene if self.context.hold_on(&host.id).is_some() => return,
            Effect::Scene => format!("the changes in {}", host.title),
            Effect::File => match result.follow(&["file_path"]) {
                Ok(Value::String(path)) => format!("the file {path}"),
                _ => format!("the files that {key} wrote"),
            },
            _ if self.context.hold_on(&host.id).is_some() => {
                format!("what {key} did outside the scene")
            }
            _ => format!("what {key} did"),
        });
    }

    fn release(&mut self, keep: bool) -> Result<(), Error> {
        let Bridge { host, registry } = &*self.steps.home;
        let Some((held, client)) = self.held.take().zip(registry.client.as_ref()) else {
            return Ok(());
        };
        let (title, has_edited) = (&host.title, held.hold.has_edited());
        match client.release(held, keep) {
            Ok(left) if !left.is_empty() => left.iter().for_each(|sentence| self.journal.say(sentence, false)),
            _ if !has_edited => {}
            Ok(_) if keep => self.journal.leave(format!("the changes in {title}")),
            Ok(_) => self.journal.say(&format!("the scene in {title} is as it was before"), true),
            Err(error) if keep => {
                let why = format_args!("every step ran, and {title} did not say that it kept them: {error}");
                return Err(Error::new(ErrorCode::OutcomeUnknown, why));
            }
            Err(error) => self.journal.say(&format!(
                "{title} did not say whether it took the changes back ({error}), so look at the scene"
            ), false),
        }
        Ok(())
    }

    fn fill(&self, template: &Value) -> Result<Value, Error> {
        let find = |Reference { root, path, .. }: &Reference| {
            let found = match root {
                Root::Params => Some(Ok(reference::follow(&self.params, path))),
                Root::Step(id) => {
                    self.results.get(id).and_then(|it| Some(it.as_ref()?.follow(path)))
                }
                Root::Item => self.items.last().map(|(item, _)| Ok(reference::follow(item, path))),
            };
            found.unwrap_or(Ok(Value::Null))
        };
        reference::fill(template, &find).map_err(|why| Error::new(ErrorCode::InvalidParams, why))
    }

    fn blame(&self, step: &Step, error: &Error) -> Error {
        let mut about = Vec::from_iter(step.id.map(|id| format!("`{id}`")));
        if let Action::Call { key, host, .. } = step.action {
            about.push(host.map_or(key.into(), |host| format!("{key} on {host}")));
        }
        about.extend(self.items.iter().map(|(_, number)| format!("item {number}")));
        let about =
            if about.is_empty() { String::new() } else { format!(" ({})", about.join(", ")) };
        Error::new(error.code(), format_args!("{}{about} failed: {error}", place(&step.at)))
    }
}
