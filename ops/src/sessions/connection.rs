//! One socket to a bridge: length-framed JSON, after a greeting.

use std::fmt::Display;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::Session;
use crate::outline::Outline;
use crate::wire::{Frame, Greeting, LIMITS, Method, PROTOCOL, Request};
use crate::{Error, ErrorCode};

/// The bridge's network thread answers at once, unless compiled code holds Python's lock.
pub(crate) const PROMPT: Duration = Duration::from_secs(2);
/// The bridge answers a deadline itself, and only it knows that a call did not run.
const GRACE: Duration = Duration::from_millis(500);
/// How long a read waits before its caller gets to look at the time and at cancellation.
const POLL: Duration = Duration::from_millis(50);
const AWAKE: Duration = Duration::from_micros(300);

pub(super) struct Connection {
    stream: TcpStream,
    received: Vec<u8>,
    last_id: u64,
}

impl Connection {
    /// `no_session` only on proof that the bridge has gone, since a call then goes to another one.
    pub fn open(session: &Session) -> Result<Self, Error> {
        if session.reloading {
            return Err(reloading(session));
        }
        let Session { id, port, .. } = session;
        let gone = |why: &dyn Display| {
            Error::new(ErrorCode::NoSession, format_args!("the session {id} has ended ({why})"))
        };
        let busy = |why: &dyn Display| {
            let message = format_args!("the session {id} does not answer on port {port}; {why}");
            Error::new(ErrorCode::HostBusy, message)
        };
        // A live bridge also hangs up, on a client that is slow to greet.
        let greeted = Self::greet(session)
            .or_else(|error| if is_hang_up(&error) { Self::greet(session) } else { Err(error) });
        match greeted {
            Ok((connection, answer)) if answer.session.as_ref() == Some(id) => Ok(connection),
            Ok((_, answer)) => Err(match answer.error.map(|error| (error.code(), error)) {
                Some((ErrorCode::HostBusy | ErrorCode::Unsupported, error)) => error,
                Some((ErrorCode::Timeout, error)) => busy(&error),
                _ => gone(&"another program has its port"),
            }),
            Err(error) => Err(match error.kind() {
                ErrorKind::TimedOut => busy(&"it may be in a long step"),
                ErrorKind::ConnectionRefused => gone(&error),
                ErrorKind::InvalidData => gone(&"another program has its port"),
                _ if is_hang_up(&error) => gone(&error),
                _ => busy(&error),
            }),
        }
    }

    fn greet(session: &Session) -> io::Result<(Self, Frame)> {
        let stream =
            TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, session.port).into(), PROMPT * 2)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(POLL))?;
        stream.set_write_timeout(Some(PROMPT * 5))?;
        let mut connection = Self { stream, received: Vec::new(), last_id: 0 };
        connection.write(&Greeting { protocol: PROTOCOL, token: session.token.clone() })?;
        let mut patience = Patience::new(PROMPT);
        while patience.lasts() {
            if let Some(answer) = connection.receive()? {
                return Ok((connection, answer));
            }
        }
        Err(ErrorKind::TimedOut.into())
    }

    /// Whether an idle connection can still be used. Anything to read means that it cannot.
    pub fn is_open(&self) -> bool {
        self.received.is_empty() && self.is_silent_for(Duration::ZERO)
    }

    /// Many answers come soon, and to fall asleep and wake would add a tenth to such a call.
    pub fn stay_awake(&self) {
        self.is_silent_for(AWAKE);
    }

    fn is_silent_for(&self, time: Duration) -> bool {
        let (start, mut is_silent) = (Instant::now(), self.stream.set_nonblocking(true).is_ok());
        while is_silent {
            is_silent =
                self.stream.peek(&mut [0]).is_err_and(|it| it.kind() == ErrorKind::WouldBlock);
            if start.elapsed() >= time {
                break;
            }
            std::thread::yield_now();
        }
        self.stream.set_nonblocking(false).is_ok() && is_silent
    }

    /// Gives the request an id, and returns it. After an error the bridge has no whole frame.
    pub fn send(
        &mut self,
        method: &Method,
        deadline: Option<f64>,
        inside: Option<&str>,
    ) -> io::Result<u64> {
        self.last_id += 1;
        self.write(&Request { id: self.last_id, deadline, inside, method }).map(|()| self.last_id)
    }

    fn write(&mut self, message: &impl Serialize) -> io::Result<()> {
        let mut frame = vec![0; 4];
        serde_json::to_writer(&mut frame, message)?;
        let length = checked(frame.len() - 4, ErrorKind::InvalidInput)? as u32;
        frame[..4].copy_from_slice(&length.to_be_bytes());
        self.stream.write_all(&frame)
    }

    /// `None` when no whole frame has come yet.
    pub fn receive(&mut self) -> io::Result<Option<Frame>> {
        if let Some(frame) = self.take_frame()? {
            return Ok(Some(frame));
        }
        let mut chunk = [0; 16 << 10];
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

    fn take_frame(&mut self) -> io::Result<Option<Frame>> {
        let Some((length, rest)) = self.received.split_first_chunk() else { return Ok(None) };
        let length = checked(u32::from_be_bytes(*length) as usize, ErrorKind::InvalidData)?;
        let Some(body) = rest.get(..length) else {
            self.received.reserve_exact(length - rest.len());
            return Ok(None);
        };
        let frame =
            serde_json::from_slice(body).or_else(|why| unreadable(body, &why).ok_or(why))?;
        self.received = self.received.split_off(4 + length);
        Ok(Some(frame))
    }
}

/// A wait that ends with a last stretch of reading. That stretch is counted from when the time is
/// seen to be up, so a process that was suspended still reads the answer that came meanwhile.
pub(super) struct Patience {
    start: Instant,
    time: Duration,
    is_overdue: bool,
}

impl Patience {
    pub fn new(time: Duration) -> Self {
        Self { start: Instant::now(), time, is_overdue: false }
    }

    pub fn lasts(&mut self) -> bool {
        if !self.is_overdue && self.start.elapsed() >= self.time {
            *self = Self { is_overdue: true, ..Self::new(GRACE) };
            return true;
        }
        self.start.elapsed() < self.time
    }
}

pub(super) fn reloading(session: &Session) -> Error {
    let message =
        format_args!("the session {} is reloading its scripts; try again shortly", session.id);
    Error::new(ErrorCode::HostBusy, message)
}

fn is_hang_up(error: &io::Error) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof)
}

/// Stands in for a frame that is JSON, and holds a value that cannot be read.
fn unreadable(body: &[u8], why: &serde_json::Error) -> Option<Frame> {
    let outline: Outline = serde_json::from_slice(body).ok()?;
    let id: u64 = outline.id.as_ref()?.get().parse().ok()?;
    let (code, what) = match (outline.has("error"), outline.has("result")) {
        (true, _) => (ErrorCode::HostError, "the call failed, and its error"),
        (_, true) => (ErrorCode::InvalidResult, "the call ran, and its result"),
        _ => return Some(Frame { id: Some(id), ..Frame::default() }),
    };
    let error = Error::new(code, format_args!("{what} cannot be read: {why}"));
    Some(Frame { id: Some(id), error: Some(error), ..Frame::default() })
}

fn checked(length: usize, kind: ErrorKind) -> io::Result<usize> {
    if length > LIMITS.frame {
        return Err(io::Error::new(
            kind,
            format!("a message is over the limit of {} MiB", LIMITS.frame >> 20),
        ));
    }
    Ok(length)
}
