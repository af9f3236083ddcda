//! The relay's side towards the host.

use dcc_ops::wire::{LIMITS, PROTOCOL};
use futures_util::{SinkExt, StreamExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::messages::{PluginGreeting, PluginWelcome, greeting_time, is_token, text};

pub(super) struct Plugin {
    pub socket: WebSocketStream<TcpStream>,
    pub version: String,
}

impl Plugin {
    pub async fn send(&mut self, message: &PluginWelcome<'_>) -> Result<(), Error> {
        self.socket.send(Message::text(text(message))).await
    }
}

/// Gives each plug-in that greets with the token.
pub(super) fn accept(listeners: Vec<TcpListener>, token: String) -> mpsc::Receiver<Plugin> {
    let (sender, receiver) = mpsc::channel(1);
    for listener in listeners {
        let (sender, token) = (sender.clone(), token.clone());
        tokio::spawn(async move {
            loop {
                let Ok((stream, _)) = listener.accept().await else { continue };
                let (sender, token) = (sender.clone(), token.clone());
                tokio::spawn(async move {
                    if let Ok(Some(plugin)) =
                        tokio::time::timeout(greeting_time(), greeted(stream, &token)).await
                    {
                        let _ = sender.try_send(plugin);
                    }
                });
            }
        });
    }
    receiver
}

async fn greeted(stream: TcpStream, token: &str) -> Option<Plugin> {
    stream.set_nodelay(true).ok()?;
    // A frame, and the few bytes that say whose it is.
    let limit = Some(LIMITS.frame + LIMITS.greeting_frame);
    let config = WebSocketConfig::default().max_frame_size(limit).max_message_size(limit);
    let mut socket =
        tokio_tungstenite::accept_async_with_config(stream, Some(config)).await.ok()?;
    let greeting: PluginGreeting =
        serde_json::from_slice(&socket.next().await?.ok()?.into_data()).ok()?;
    (greeting.protocol == PROTOCOL && is_token(&greeting.token, token))
        .then_some(Plugin { socket, version: greeting.version })
}
