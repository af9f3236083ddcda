//! One client on stdin and stdout. rmcp's own transport leaves some requests unanswered.

use std::fs::File;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use stdio_override::StdoutOverride;
use tokio::sync::Mutex;
use tokio::task::JoinSet;

use super::mcp::Connection;
use super::offer::Sidecar;
use super::turns::{Outcome, Turns};
use super::unreadable::refusal;
use super::verbatim;
use crate::Error;
use crate::outline::Outline;

const MAX_LINE_BYTES: usize = 16 << 20;
/// How long a client that has closed our stdin gets to read its refusals.
const LAST_WORDS: Duration = Duration::from_secs(5);

pub(super) async fn serve(sidecar: Arc<Sidecar>, turns: Arc<Turns>) -> Result<(), Error> {
    #[cfg(unix)]
    let protocol = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let protocol = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    // For good, so that nothing a handler prints can reach the client.
    std::mem::forget(StdoutOverride::from_io_ref(&io::stderr())?);
    let output = Arc::new(Mutex::new(BufWriter::new(protocol.into())));
    let connection = Connection::new(sidecar.clone(), turns.clone());
    let stdio = Stdio { sidecar, turns, output, reading: None, refusals: JoinSet::new() };
    match connection.serve(stdio).await {
        Ok(running) => running.waiting().await.map(drop).map_err(Error::failed),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(Error::failed(error)),
    }
}

enum Incoming {
    Message(Box<ClientJsonRpcMessage>),
    /// The answer to a request that cannot be read.
    Refusal(String),
}

/// `None` at the end of stdin.
fn read() -> io::Result<Option<Incoming>> {
    let mut stdin = io::stdin().lock();
    while !stdin.fill_buf()?.is_empty() {
        let (mut line, mut start) = (Line { input: &mut stdin, has_ended: false }, Vec::new());
        (&mut line).take(MAX_LINE_BYTES as u64 + 1).read_to_end(&mut start)?;
        let text = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
        let parsed = match start.len() {
            ..=MAX_LINE_BYTES => serde_json::from_slice(text).map_err(|why| why.to_string()),
            _ => Err(format!("it is over the limit of {} MiB", MAX_LINE_BYTES >> 20)),
        };
        let why = match parsed {
            Ok(message) => return Ok(Some(Incoming::Message(message))),
            Err(why) => why,
        };
        // The id may come last, so all of a long line is read, though it is not kept.
        let outline = serde_json::from_reader(io::BufReader::new(text.chain(&mut line)));
        io::copy(&mut line, &mut io::sink())?;
        let outline: Outline = outline.unwrap_or_default();
        let Some(refusal) = refusal(&outline, why) else { continue };
        if outline.has("method") || !(outline.has("result") || outline.has("error")) {
            return Ok(Some(Incoming::Refusal(refusal)));
        }
        // It answers a request of ours, so the error goes to whoever waits for that here.
        if let Ok(failure) = serde_json::from_str(&refusal) {
            return Ok(Some(Incoming::Message(failure)));
        }
    }
    Ok(None)
}

/// Reads as far as the next newline.
struct Line<R> {
    input: R,
    has_ended: bool,
}

impl<R: BufRead> Read for Line<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let ready = self.input.fill_buf()?;
        let ready = &ready[..ready.len().min(buffer.len())];
        let newline = ready.iter().position(|byte| *byte == b'\n');
        let count = newline.map_or(ready.len(), |at| at + 1);
        buffer[..count].copy_from_slice(&ready[..count]);
        self.input.consume(count);
        self.has_ended = newline.is_some();
        Ok(count)
    }
}

struct Stdio {
    sidecar: Arc<Sidecar>,
    turns: Arc<Turns>,
    output: Arc<Mutex<BufWriter<File>>>,
    /// Kept here, since rmcp drops a `receive` whenever it has something else to do.
    reading: Option<Outcome<io::Result<Option<Incoming>>>>,
    refusals: JoinSet<io::Result<()>>,
}

impl Stdio {
    /// A client that is slow to read can still cancel or leave. A line that is begun is written
    /// whole, even if the future is dropped.
    fn write<F: FnOnce(&mut BufWriter<File>) -> io::Result<()> + Send + 'static>(
        &self,
        line: F,
    ) -> impl Future<Output = io::Result<()>> + use<F> {
        let (output, turns) = (self.output.clone(), self.turns.clone());
        async move {
            // Lines wait for their turn here, where they hold no thread.
            let mut out = output.lock_owned().await;
            let write = move || {
                line(&mut out)?;
                out.write_all(b"\n")?;
                out.flush()
            };
            turns.take(write).await.map_err(io::Error::other)?
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        // Before the line waits for its turn, since a result could expire behind a slow client.
        let parts = serde_json::to_vec(&message)
            .map(|message| verbatim::filled(message.into(), &self.sidecar, None));
        self.write(move |out| parts?.try_for_each(|part| out.write_all(&part)))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let incoming = self.reading.get_or_insert_with(|| self.turns.take_last(read)).await;
            self.reading = None;
            match incoming {
                Ok(Ok(Some(Incoming::Message(message)))) => return Some(*message),
                Ok(Ok(Some(Incoming::Refusal(refusal)))) => {
                    while self.refusals.try_join_next().is_some() {}
                    self.refusals.spawn(self.write(move |out| out.write_all(refusal.as_bytes())));
                }
                _ => break,
            }
        }
        let sent = async { while self.refusals.join_next().await.is_some() {} };
        let _ = tokio::time::timeout(LAST_WORDS, sent).await;
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
