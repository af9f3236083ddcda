use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use dcc_codegen::contract::{Contract, Effect};
use serde_json::Value;

use crate::{Bridge, Call, Error, ErrorCode, Policy, Progress};

/// The handler's side of a call. The default one, for calling a handler directly, is never
/// cancelled and reports to no one.
///
/// ```
/// use dcc_ops::{Context, Error};
///
/// fn bake(frames: u32, context: &Context) -> Result<(), Error> {
///     for frame in 1..=frames {
///         context.check_cancelled()?;
///         context.progress(f64::from(frame) / f64::from(frames), format!("frame {frame}"));
///     }
///     Ok(())
/// }
///
/// assert!(bake(24, &Context::default()).is_ok());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub(crate) call: Call,
    /// When the call began, and how long it may take.
    time: Option<(Instant, Duration)>,
    /// The effect of the operation that is running.
    effect: Option<Effect>,
}

/// For calling a handler directly, with a call's approval, session and cancellation.
impl From<Call> for Context {
    fn from(call: Call) -> Self {
        Self { call, time: None, effect: None }
    }
}

impl Context {
    pub(crate) fn inside(contract: &Contract, policy: Policy, call: &Call) -> Self {
        let mut call = Call { policy: Some(policy), ..call.clone() };
        call.abandoned.push(Arc::new(AtomicBool::new(false)));
        Self { call, time: None, effect: Some(contract.effect) }
    }

    pub(crate) fn lasting(self, timeout: Duration) -> Self {
        Self { time: Some((Instant::now(), timeout)), ..self }
    }

    pub(crate) fn time_left(&self) -> Duration {
        self.time.map_or(Duration::MAX, |(start, timeout)| timeout.saturating_sub(start.elapsed()))
    }

    pub(crate) fn time_out(&self) {
        self.call.abandoned.last().inspect(|flag| flag.store(true, Ordering::Relaxed));
    }

    fn has_timed_out(&self) -> bool {
        self.call.abandoned.iter().any(|flag| flag.load(Ordering::Relaxed))
    }

    pub(crate) fn session(&self) -> Option<&str> {
        self.call.session.as_deref()
    }

    pub(crate) fn is_by_person(&self) -> bool {
        self.call.is_by_person
    }

    pub(crate) fn policy(&self) -> Policy {
        self.call.policy.unwrap_or_else(Policy::from_env)
    }

    /// Reports how far the work has come, from 0 to 1.
    pub fn progress(&self, fraction: f64, message: impl fmt::Display) {
        if let Some(listener) = self.call.listener.as_ref().filter(|_| !self.has_timed_out()) {
            let fraction = if fraction.is_nan() { 0.0 } else { fraction.clamp(0.0, 1.0) };
            listener(Progress { fraction, message: message.to_string() });
        }
    }

    /// Whether the caller has cancelled the call, or stopped waiting for it.
    pub fn is_cancelled(&self) -> bool {
        self.call.cancelled.load(Ordering::Relaxed) || self.has_timed_out()
    }

    /// [`is_cancelled`](Self::is_cancelled) as an error, for use with `?`.
    pub fn check_cancelled(&self) -> Result<(), Error> {
        if self.is_cancelled() {
            Err(Error::new(ErrorCode::Cancelled, "the call was cancelled"))
        } else {
            Ok(())
        }
    }

    /// Calls an operation in a running host, with this call's approval, session and remaining time.
    ///
    /// Its effect has to be within the handler's own, in the order `read`, `scene`, `file`,
    /// `external`, `raw`. The operations are the standard catalog's and those of the program's
    /// project. For many calls, [open a `Bridge`](Bridge::open) once and use its typed methods.
    ///
    /// ```no_run
    /// use dcc_ops::{Context, Error, Value, dcc_operation, json};
    ///
    /// /// Count what the open scene holds.
    /// #[dcc_operation(key = "audit.open_scene", effect = "read")]
    /// fn open_scene(context: &Context) -> Result<Value, Error> {
    ///     context.call_host("blender", "scene.stats", json!({}))
    /// }
    /// ```
    pub fn call_host(&self, host: &str, key: &str, params: Value) -> Result<Value, Error> {
        self.call_through(&Bridge::open(host, self.call.project.as_deref())?, key, params)
    }

    pub(crate) fn call_through(
        &self,
        bridge: &Bridge,
        key: &str,
        params: Value,
    ) -> Result<Value, Error> {
        let wanted = bridge.registry.find(key)?.contract.effect;
        if let Some(own) = self.effect.filter(|own| wanted > *own && !own.is_raw()) {
            let message = format_args!(
                "{key} has the effect `{}`, and the handler that calls it declares only `{}`",
                wanted.name(),
                own.name()
            );
            return Err(Error::new(ErrorCode::ApprovalRequired, message));
        }
        let timeout = self.time.map(|_| self.time_left()).or(self.call.timeout);
        bridge.call(key, params, &Call { timeout, is_lenient: false, ..self.call.clone() })
    }
}
