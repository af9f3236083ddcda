//! The relay's side towards clients: greetings, frames and their limits, as every bridge has them.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use dcc_ops::wire::{Greeting, LIMITS, PROTOCOL, Refusal, Welcome};
use dcc_ops::{Error, ErrorCode};
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::task::{AbortHandle, JoinSet};
use tokio_tungstenite::tungstenite::Message;
use tokio_util::bytes::Bytes;
use tokio_util::codec::{Framed, LengthDelimitedCodec};

use super::messages::{self, Addressed, Left, greeting_time, is_token};
use super::plugin::Plugin;

const MAX_CLIENTS: usize = LIMITS.clients;

type Frames = Framed<TcpStream, LengthDelimitedCodec>;

struct Client {
    output: mpsc::UnboundedSender<(Bytes, OwnedSemaphorePermit)>,
    /// A permit for each byte that it may yet leave unread.
    room: Arc<Semaphore>,
    task: AbortHandle,
}

/// Returns when the plug-in has gone, and then every client is dropped.
pub(super) async fn serve(listener: TcpListener, plugin: Plugin, session: &str, token: &str) {
    let (mut upward, mut downward) = plugin.socket.split();
    // So short that a plug-in which does not read holds back the clients.
    let (requests, mut to_send) = mpsc::channel::<String>(1);
    let (mut greeting, mut talking) = (JoinSet::new(), JoinSet::new());
    let mut strangers = VecDeque::<AbortHandle>::new();
    let (mut clients, mut last) = (HashMap::<u64, Client>::new(), 0);
    let sending = async {
        while let Some(text) = to_send.recv().await
            && upward.send(Message::text(text)).await.is_ok()
        {}
    };
    tokio::pin!(sending);
    loop {
        tokio::select! {
            () = &mut sending => return,
            message = downward.next() => {
                let Some(Ok(message)) = message else { return };
                if let Ok(Addressed { client, frame }) = serde_json::from_slice(&message.into_data())
                    && let Some(client) = clients.get(&client)
                {
                    client.give(frame.get());
                }
            }
            Ok((stream, _)) = listener.accept() => {
                strangers.retain(|task| !task.is_finished());
                if strangers.len() == LIMITS.strangers {
                    strangers.pop_front().inspect(|oldest| oldest.abort());
                }
                strangers.push_back(greeting.spawn(greeted(stream, token.to_owned())));
            }
            Some(greeted) = greeting.join_next() => match greeted {
                Ok(Some(frames)) if clients.len() == MAX_CLIENTS => {
                    let why = format!("the session is at its limit of {MAX_CLIENTS} clients");
                    tokio::spawn(refuse(frames, Error::new(ErrorCode::HostBusy, why)));
                }
                Ok(Some(frames)) => {
                    last += 1;
                    let (output, to_write) = mpsc::unbounded_channel();
                    let task = talking.spawn(talk(frames, last, requests.clone(), to_write));
                    let client = Client { output, room: Arc::new(Semaphore::new(LIMITS.unsent)), task };
                    client.give(&messages::text(&Welcome { protocol: PROTOCOL, session }));
                    clients.insert(last, client);
                }
                _ => {}
            },
            Some(_) = talking.join_next() => {
                for (number, _) in clients.extract_if(|_, client| client.task.is_finished()) {
                    let (requests, note) = (requests.clone(), Left { client: number, closed: true });
                    tokio::spawn(async move { requests.send(messages::text(&note)).await });
                }
            }
        }
    }
}

impl Client {
    fn give(&self, frame: &str) {
        match self.room.clone().try_acquire_many_owned(frame.len() as u32) {
            Ok(permit) => {
                drop(self.output.send((Bytes::copy_from_slice(frame.as_bytes()), permit)))
            }
            Err(_) => self.task.abort(),
        }
    }
}

async fn greeted(stream: TcpStream, token: String) -> Option<Frames> {
    stream.set_nodelay(true).ok()?;
    let mut frames =
        LengthDelimitedCodec::builder().max_frame_length(LIMITS.greeting_frame).new_framed(stream);
    let (code, why) = match tokio::time::timeout(greeting_time(), frames.next()).await {
        Err(_) => (ErrorCode::Timeout, "there was no greeting".into()),
        Ok(frame) => match frame?
            .ok()
            .and_then(|frame| serde_json::from_slice::<Greeting>(&frame).ok())
        {
            Some(greeting) if !is_token(&greeting.token, &token) => {
                (ErrorCode::InvalidParams, "the token is wrong".into())
            }
            Some(greeting) if greeting.protocol == PROTOCOL => {
                frames.codec_mut().set_max_frame_length(LIMITS.frame);
                return Some(frames);
            }
            Some(_) => (ErrorCode::Unsupported, format!("this bridge speaks protocol {PROTOCOL}")),
            None => (
                ErrorCode::InvalidParams,
                format!("a greeting is JSON, with a limit of {} bytes", LIMITS.greeting_frame),
            ),
        },
    };
    refuse(frames, Error::new(code, why)).await;
    None
}

async fn talk(
    frames: Frames,
    client: u64,
    requests: mpsc::Sender<String>,
    mut to_write: mpsc::UnboundedReceiver<(Bytes, OwnedSemaphorePermit)>,
) {
    #[derive(Deserialize)]
    struct Request {
        #[serde(rename = "id")]
        _id: i64,
    }
    let (mut writer, mut reader) = frames.split();
    let writing = async {
        while let Some((frame, _room)) = to_write.recv().await {
            writer.send(frame).await.ok()?;
        }
        None
    };
    let reading = async {
        loop {
            let Ok(frame) = reader.next().await? else {
                return Some(format!("a frame is over the limit of {} MiB", LIMITS.frame >> 20));
            };
            let is_request = |frame: &&RawValue| {
                frame.get().starts_with('{') && serde_json::from_str::<Request>(frame.get()).is_ok()
            };
            let Some(frame) = serde_json::from_slice(&frame).ok().filter(is_request) else {
                return Some("a request is a JSON object with an integer `id`".into());
            };
            requests.send(messages::text(&Addressed { client, frame })).await.ok()?;
        }
    };
    let fault = tokio::select! { biased; fault = writing => fault, fault = reading => fault };
    if let (Some(why), Ok(frames)) = (fault, writer.reunite(reader)) {
        refuse(frames, Error::new(ErrorCode::InvalidParams, why)).await;
    }
}

/// Closing a socket that has unread input would reset it, and the client could lose the reason.
async fn refuse(mut frames: Frames, error: Error) {
    let farewell = async {
        frames.send(Bytes::from(messages::text(&Refusal { error }))).await?;
        SinkExt::<Bytes>::close(&mut frames).await?;
        tokio::io::copy(frames.get_mut(), &mut tokio::io::sink()).await
    };
    let _ = tokio::time::timeout(greeting_time(), farewell).await;
}
