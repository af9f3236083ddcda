use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use dcc_contract::{Contract, Effect};

use crate::{Call, Error, ErrorCode, Policy, Progress};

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
    pub(crate) time: Option<(Instant, Duration)>,
    /// The effect of the operation that is running.
    pub(crate) effect: Option<Effect>,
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
}
