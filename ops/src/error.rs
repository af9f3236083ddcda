use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a call failed. The codes are the same in Rust, Python and MCP.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// No operation has this key.
    UnknownOperation,
    /// The parameters break the declaration. Nothing ran.
    InvalidParams,
    /// The body ran, and what it gave breaks the declaration.
    InvalidResult,
    /// Nobody has written the body yet.
    NotImplemented,
    /// The policy refused the call. Nothing ran.
    ApprovalRequired,
    /// The host is not running.
    NoSession,
    /// Several hosts are running, and none was chosen.
    AmbiguousSession,
    /// The host cannot take a call now.
    HostBusy,
    /// The body refused the call, and says why.
    OperationFailed,
    /// The body raised an exception, or panicked.
    HostError,
    /// No result came in time. The call may have run, unless the message says that it did not.
    Timeout,
    /// The caller cancelled it.
    Cancelled,
    /// The call may or may not have taken effect.
    OutcomeUnknown,
    /// The caller and the body were built from different declarations.
    StaleContract,
    /// This host or transport cannot do it.
    Unsupported,
    /// A fault in the program itself, not in the call.
    Internal,
}

impl ErrorCode {
    /// Every code that this version knows.
    pub const ALL: &[Self] = &[
        Self::UnknownOperation,
        Self::InvalidParams,
        Self::InvalidResult,
        Self::NotImplemented,
        Self::ApprovalRequired,
        Self::NoSession,
        Self::AmbiguousSession,
        Self::HostBusy,
        Self::OperationFailed,
        Self::HostError,
        Self::Timeout,
        Self::Cancelled,
        Self::OutcomeUnknown,
        Self::StaleContract,
        Self::Unsupported,
        Self::Internal,
    ];
}

/// The code as it is on the wire, such as `invalid_params`.
impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A failed call: a code for programs, and a message for people and agents.
///
/// ```
/// use dcc_ops::{Error, ErrorCode};
///
/// let error = Error::failed("there is no object named Crate");
/// assert_eq!(error.code(), ErrorCode::OperationFailed);
/// assert_eq!(error.to_string(), "there is no object named Crate");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    code: ErrorCode,
    message: String,
}

impl Error {
    /// An error with any code.
    pub fn new(code: ErrorCode, message: impl fmt::Display) -> Self {
        Self { code, message: message.to_string() }
    }

    /// A body's own refusal. It also converts other errors: `.map_err(Error::failed)`.
    pub fn failed(message: impl fmt::Display) -> Self {
        Self::new(ErrorCode::OperationFailed, message)
    }

    /// The answer of an operation that has no body yet.
    #[doc(hidden)]
    pub fn not_implemented(key: &str) -> Self {
        Self::new(ErrorCode::NotImplemented, format_args!("{key} is not implemented"))
    }

    /// What kind of failure it is.
    pub fn code(&self) -> ErrorCode {
        self.code
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::failed(error)
    }
}
