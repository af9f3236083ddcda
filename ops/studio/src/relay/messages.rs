//! What the relay and a plug-in say to each other, around the frames of the wire.

use std::time::Duration;

use dcc_contract::short_hash;
use dcc_ops::wire::LIMITS;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// The file by which a plug-in finds the relay.
#[derive(Serialize)]
pub(super) struct Address<'a> {
    pub protocol: u32,
    pub port: u16,
    pub token: &'a str,
    pub proof: &'a str,
}

#[derive(Deserialize)]
pub(super) struct PluginGreeting {
    pub protocol: u32,
    pub token: String,
    pub version: String,
}

#[derive(Serialize)]
pub(super) struct PluginWelcome<'a> {
    pub protocol: u32,
    pub session: &'a str,
    pub proof: &'a str,
}

/// A frame from or for one client. It is passed on as it came.
#[derive(Serialize, Deserialize)]
pub(super) struct Addressed<'a> {
    pub client: u64,
    #[serde(borrow)]
    pub frame: &'a RawValue,
}

#[derive(Serialize)]
pub(super) struct Left {
    pub client: u64,
    pub closed: bool,
}

pub(super) fn text(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("a message has only text for keys")
}

pub(super) fn greeting_time() -> Duration {
    Duration::from_secs_f64(LIMITS.greeting_time)
}

/// Takes as long for a near miss as for a far one.
pub(super) fn is_token(given: &str, token: &str) -> bool {
    short_hash(given) == short_hash(token) && given == token
}
