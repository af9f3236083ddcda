//! One request on one connection, from its sending to its answer.

use std::io::ErrorKind;
use std::time::SystemTime;

use serde_json::Value;
use serde_json::value::RawValue;

use super::connection::{Connection, Patience};
use super::{Session, Sessions};
use crate::wire::Method;
use crate::{Context, Error, ErrorCode};

type Answer = Result<Box<RawValue>, Error>;

impl Sessions {
    /// Gives the answer, and whether the connection can serve another request. After a timeout it
    /// cannot, so that a late answer reaches no other call.
    pub(super) fn exchange(
        &self,
        connection: &mut Connection,
        session: &Session,
        method: &Method,
        may_change: bool,
        context: &Context,
    ) -> (Answer, bool) {
        let answered = self.converse(connection, session, method, may_change, context);
        answered.unwrap_or_else(|error| (Err(error), false))
    }

    fn converse(
        &self,
        connection: &mut Connection,
        session: &Session,
        method: &Method,
        may_change: bool,
        context: &Context,
    ) -> Result<(Answer, bool), Error> {
        let timeout = context.time_left();
        let mut patience = Patience::new(timeout);
        // Both ends share a clock, and a frame may wait in the socket before the bridge reads it.
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let deadline = now.as_secs_f64() + timeout.as_secs_f64();
        let hold = context.call.holds.iter().rev().find(|hold| hold.session.id == session.id);
        let sent = connection.send(method, Some(deadline), hold.map(|hold| &*hold.token));
        let id = sent.map_err(|error| unsent(session, &error))?;
        connection.stay_awake();

        let (mut has_started, mut is_cancelling) = (false, false);
        while patience.lasts() {
            if !is_cancelling && context.is_cancelled() {
                is_cancelling = true;
                let _ = connection.send(&Method::Cancel { call: id }, None, None);
            }
            let frame = connection.receive().map_err(|error| lost(session, may_change, &error))?;
            let Some(frame) = frame.filter(|frame| frame.id == Some(id)) else { continue };
            has_started |= frame.started;
            if let Some(progress) = frame.progress {
                context.progress(progress.fraction, progress.message);
            }
            if let Some(ask) = frame.ask {
                let mut reply = |outcome: Result<Value, Error>| {
                    let (result, error) = (outcome.as_ref().ok(), outcome.as_ref().err());
                    connection.send(&Method::Answer { result, error }, None, Some(&ask.inside))
                };
                reply(context.call_for_body(session, &ask))
                    .or_else(|error| reply(Err(Error::new(ErrorCode::InvalidResult, error))))
                    .map_err(|error| lost(session, may_change, &error))?;
            }
            if let Some(answer) = frame.error.map(Err).or(frame.result.map(Ok)) {
                return Ok((answer, !is_cancelling));
            }
        }
        let fate = if has_started {
            "it had started, and may yet take effect"
        } else {
            // A job is never said to start, and a stalled host may not have sent what it said.
            "the session does not answer, so it may or may not run; look before you repeat it"
        };
        Err(Error::new(
            ErrorCode::Timeout,
            format_args!("no result after {:.1} s; {fate}", timeout.as_secs_f64()),
        ))
    }
}

fn unsent(session: &Session, error: &std::io::Error) -> Error {
    let id = &session.id;
    match error.kind() {
        ErrorKind::InvalidInput => Error::new(ErrorCode::InvalidParams, error),
        ErrorKind::WouldBlock | ErrorKind::TimedOut => {
            Error::new(ErrorCode::HostBusy, format_args!("the session {id} is not reading"))
        }
        _ => Error::new(ErrorCode::NoSession, format_args!("the session {id} has ended ({error})")),
    }
}

fn lost(session: &Session, may_change: bool, why: &std::io::Error) -> Error {
    let id = &session.id;
    match may_change {
        true => Error::new(
            ErrorCode::OutcomeUnknown,
            format_args!(
                "the session {id} was lost during the call ({why}); look before you repeat it"
            ),
        ),
        false => Error::new(
            ErrorCode::NoSession,
            format_args!("the session {id} was lost during the call ({why})"),
        ),
    }
}
