//! One socket to a bridge: length-framed JSON, after a greeting.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::Session;
use crate::{Error, ErrorCode};

pub const PROTOCOL: u32 = 1;
pub const MAX_FRAME_BYTES: usize = 64 << 20;
/// The bridge's network thread answers at once, unless compiled code holds Python's lock.
pub(crate) const PROMPT: Duration = Duration::from_secs(2);
/// How long a read waits before its caller gets to look at the time and at cancellation.
const POLL: Duration = Duration::from_millis(50);

pub(super) struct Connection {
    stream: TcpStream,
    received: Vec<u8>,
    last_id: u64,
}

impl Connection {
    pub fn open(session: &Session) -> Result<Self, Error> {
        if session.reloading {
            let message = format_args!(
                "the session {} is reloading its scripts; try again shortly",
                session.id
            );
            return Err(Error::new(ErrorCode::HostBusy, message));
        }
        let gone = |why: &dyn std::fmt::Display| {
            Error::new(
                ErrorCode::NoSession,
                format_args!("the session {} has ended ({why})", session.id),
            )
        };
        let busy = || {
            Error::new(
                ErrorCode::HostBusy,
                format_args!(
                    "the session {} does not answer on port {}; it may be in a long step",
                    session.id, session.port
                ),
            )
        };
        let greeted = || -> io::Result<(Self, Option<Value>)> {
            let stream = TcpStream::connect_timeout(
                &(Ipv4Addr::LOCALHOST, session.port).into(),
                PROMPT * 2,
            )?;
            stream.set_nodelay(true)?;
            stream.set_read_timeout(Some(POLL))?;
            stream.set_write_timeout(Some(PROMPT * 5))?;
            let mut connection = Self { stream, received: Vec::new(), last_id: 0 };
            connection.write(&json!({"protocol": PROTOCOL, "token": session.token}))?;
            let start = Instant::now();
            loop {
                match connection.receive()? {
                    None if start.elapsed() < PROMPT => {}
                    answer => return Ok((connection, answer)),
                }
            }
        };
        match greeted() {
            Ok((connection, Some(answer))) if answer["session"] == session.id => Ok(connection),
            Ok((_, Some(answer))) => match error_in(&answer) {
                Some(error)
                    if matches!(error.code(), ErrorCode::HostBusy | ErrorCode::Unsupported) =>
                {
                    Err(error)
                }
                _ => Err(gone(&"another program has its port")),
            },
            Ok((_, None)) => Err(busy()),
            Err(error) if error.kind() == ErrorKind::TimedOut => Err(busy()),
            Err(error) => Err(gone(&error)),
        }
    }

    /// Whether an idle connection can still be used. Anything to read means that it cannot.
    pub fn is_open(&self) -> bool {
        let is_silent =
            || self.stream.peek(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
        self.received.is_empty()
            && self.stream.set_nonblocking(true).is_ok()
            && is_silent()
            && self.stream.set_nonblocking(false).is_ok()
    }

    /// Gives the request an id, and returns it. After an error the bridge has no whole frame.
    pub fn send(&mut self, mut request: Value) -> io::Result<u64> {
        self.last_id += 1;
        request["id"] = self.last_id.into();
        self.write(&request).map(|()| self.last_id)
    }

    fn write(&mut self, message: &Value) -> io::Result<()> {
        let mut frame = vec![0; 4];
        serde_json::to_writer(&mut frame, message)?;
        let length = checked(frame.len() - 4, ErrorKind::InvalidInput)? as u32;
        frame[..4].copy_from_slice(&length.to_be_bytes());
        self.stream.write_all(&frame)
    }

    /// `None` when no whole frame has come yet.
    pub fn receive(&mut self) -> io::Result<Option<Value>> {
        if let Some(frame) = self.take_frame()? {
            return Ok(Some(frame));
        }
        let mut chunk = [0; 64 << 10];
        match self.stream.read(&mut chunk) {
            Ok(0) => {
                return Err(io::Error::new(ErrorKind::UnexpectedEof, "it closed the connection"));
            }
            Ok(count) => self.received.extend(&chunk[..count]),
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted
                ) => {}
            Err(error) => return Err(error),
        }
        self.take_frame()
    }

    fn take_frame(&mut self) -> io::Result<Option<Value>> {
        let Some((length, rest)) = self.received.split_first_chunk() else { return Ok(None) };
        let length = checked(u32::from_be_bytes(*length) as usize, ErrorKind::InvalidData)?;
        let Some(body) = rest.get(..length) else { return Ok(None) };
        let frame = serde_json::from_slice(body)?;
        self.received = self.received.split_off(4 + length);
        Ok(Some(frame))
    }
}

fn checked(length: usize, kind: ErrorKind) -> io::Result<usize> {
    if length > MAX_FRAME_BYTES {
        return Err(io::Error::new(
            kind,
            format!("a message is over the limit of {} MiB", MAX_FRAME_BYTES >> 20),
        ));
    }
    Ok(length)
}

/// A code from a newer bridge is kept in the message.
pub(crate) fn error_in(answer: &Value) -> Option<Error> {
    let error = answer.get("error")?;
    Some(serde_json::from_value(error.clone()).unwrap_or_else(|_| Error::failed(error)))
}
