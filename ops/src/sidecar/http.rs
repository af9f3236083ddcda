//! Streamable HTTP, for this machine's own user alone.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, BodyDataStream, HttpBody};
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use dcc_contract::sha256;
use futures_util::{StreamExt, TryStreamExt, stream};
use rmcp::model::ClientJsonRpcMessage;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};

use super::mcp::Connection;
use super::offer::Sidecar;
use super::turns::Turns;
use super::unreadable::refusal;
use super::verbatim;
use crate::Error;
use crate::outline::Outline;

const TOKEN_VARIABLE: &str = "DCC_SKILLS_HTTP_TOKEN";
const MAX_BODY_BYTES: usize = 4 << 20;
/// How long an answer is kept for a client that reconnects. The usual minute would hold every image
/// that was sent in it.
const RESUME: Duration = Duration::from_secs(1);
/// How long a client that is refused gets to send the rest of its request.
const LINGER: Duration = Duration::from_secs(10);

pub(super) async fn serve(
    sidecar: Arc<Sidecar>,
    turns: Arc<Turns>,
    port: u16,
) -> Result<(), Error> {
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
    let listener = listener
        .map_err(|error| Error::failed(format_args!("cannot listen on port {port}: {error}")))?;
    let given = std::env::var(TOKEN_VARIABLE).ok().filter(|token| !token.is_empty());
    let token = given.clone().map_or_else(crate::new_token, Ok)?;
    eprintln!("Listening on http://{}/mcp", listener.local_addr()?);
    eprintln!(
        "Authorization: Bearer {}",
        if given.is_some() { format!("${TOKEN_VARIABLE}") } else { token.clone() }
    );

    tokio::spawn(sweep(sidecar.clone()));
    let fill = middleware::map_response_with_state(sidecar.clone(), fill);
    let connect = move || Ok(Connection::new(sidecar.clone(), turns.clone()));
    let mut sessions = LocalSessionManager::default();
    sessions.session_config.completed_cache_ttl = RESUME;
    let config = StreamableHttpServerConfig::default().with_max_request_body_bytes(MAX_BODY_BYTES);
    let service = StreamableHttpService::new(connect, Arc::new(sessions), config);
    let router = axum::Router::new()
        .nest_service("/mcp", service)
        .layer(fill)
        .layer(middleware::from_fn(answer_unreadable))
        .layer(middleware::from_fn_with_state(token, guard));
    let listener =
        axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
    Ok(axum::serve(listener, router).await?)
}

async fn sweep(sidecar: Arc<Sidecar>) {
    loop {
        tokio::time::sleep(RESUME).await;
        sidecar.results.sweep();
    }
}

/// Results come in a stream of events, and each piece of that is one whole message.
async fn fill(State(sidecar): State<Arc<Sidecar>>, response: Response) -> Response {
    if response.body().size_hint().exact().is_some() {
        return response;
    }
    let parts = move |message| {
        let parts = verbatim::filled(message, &sidecar, Some(2 * RESUME));
        stream::iter(parts.map(Ok::<_, axum::Error>))
    };
    response.map(|body| Body::from_stream(body.into_data_stream().map_ok(parts).try_flatten()))
}

async fn answer_unreadable(request: Request, next: Next) -> Response {
    let (parts, body) = request.into_parts();
    let (mut pieces, mut body) = (body.into_data_stream(), Vec::new());
    while let Some(piece) = pieces.next().await {
        let Some(piece) = piece.ok().filter(|it| body.len() + it.len() <= MAX_BODY_BYTES) else {
            let limit = MAX_BODY_BYTES >> 20;
            let why = format!("the request is cut off, or over the limit of {limit} MiB");
            return refuse(pieces, (StatusCode::PAYLOAD_TOO_LARGE, why)).await;
        };
        body.extend_from_slice(&piece);
    }
    if let Err(why) = serde_json::from_slice::<ClientJsonRpcMessage>(&body)
        && let Ok(outline) = serde_json::from_slice::<Outline>(&body)
        && let Some(refusal) = refusal(&outline, why).filter(|_| outline.has("method"))
    {
        // With any status but 200, some clients drop the body, or the whole connection.
        return ([(header::CONTENT_TYPE, "application/json")], refusal).into_response();
    }
    next.run(Request::from_parts(parts, body.into())).await
}

async fn guard(State(token): State<String>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let is_local = |host: &str| matches!(host, "localhost" | "127.0.0.1" | "[::1]");
    let is_local_origin = |origin: &HeaderValue| {
        Uri::try_from(origin.as_bytes())
            .is_ok_and(|uri| uri.scheme().is_some() && uri.host().is_some_and(is_local))
    };
    let is_local_host = |host: &HeaderValue| {
        Authority::try_from(host.as_bytes()).is_ok_and(|authority| is_local(authority.host()))
    };
    if !headers.get_all(header::ORIGIN).iter().all(is_local_origin)
        || !headers.get(header::HOST).is_some_and(is_local_host)
    {
        let why = "this server answers only pages and programs of this machine";
        return refuse(request.into_body().into_data_stream(), (StatusCode::FORBIDDEN, why)).await;
    }
    let offered =
        headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    // By digest, so that the time taken says nothing of the token.
    if !offered.is_some_and(|(scheme, offered)| {
        scheme.eq_ignore_ascii_case("bearer")
            && sha256(offered.trim().as_bytes()) == sha256(token.as_bytes())
    }) {
        let why = "send the server's token as `Authorization: Bearer`";
        let answer = (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], why);
        return refuse(request.into_body().into_data_stream(), answer).await;
    }
    next.run(request).await
}

/// A connection that is closed before its request is read gets reset, and the answer is lost.
async fn refuse(rest: BodyDataStream, answer: impl IntoResponse) -> Response {
    let _ = tokio::time::timeout(LINGER, rest.try_for_each(async |_| Ok(()))).await;
    answer.into_response()
}
