//! The protocol's side of one client.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ServerCapabilities,
    ServerConfig, SubscriptionFilter,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::offer::{Offered, Sidecar, Tool};
use super::turns::Turns;
use super::{artifacts, client_roots, tools};
use crate::operation::{Json, text};
use crate::roots::Roots;
use crate::{Call, Error};

/// From this revision on, HTTP has no sessions.
const STATELESS_SINCE: &str = "2026-07-28";
const LOOK_FOR_CHANGES: std::time::Duration = std::time::Duration::from_secs(1);

pub(super) struct Connection {
    sidecar: Arc<Sidecar>,
    turns: Arc<Turns>,
    selection: Arc<Mutex<Option<String>>>,
    listened_from: OnceLock<Arc<Offered>>,
}

impl Connection {
    pub fn new(sidecar: Arc<Sidecar>, turns: Arc<Turns>) -> Self {
        Self { sidecar, turns, selection: Arc::default(), listened_from: OnceLock::new() }
    }

    /// What was offered when the client first asked to listen.
    fn listened_from(&self) -> Arc<Offered> {
        self.listened_from.get_or_init(|| self.sidecar.offered().0).clone()
    }

    /// `None` if there is no such tool.
    async fn run(
        &self,
        request: CallToolRequestParams,
        roots: Roots,
        is_stateless: bool,
        context: &RequestContext<RoleServer>,
    ) -> Result<Option<Result<Json, Error>>, ErrorData> {
        let (sender, mut progress) = tokio::sync::mpsc::channel(16);
        let call = Call { roots: Some(roots), ..Call::new() }
            .on_progress(move |progress| drop(sender.try_send(progress)));
        let (sidecar, selection, its_call) =
            (self.sidecar.clone(), self.selection.clone(), call.clone());
        let mut running = self.turns.take(move || {
            tools::call(
                &sidecar,
                &request.name,
                request.arguments.unwrap_or_default(),
                (!is_stateless).then_some(&*selection),
                its_call,
            )
        });
        // Also when this future is dropped, as it is when an HTTP client leaves.
        let _cancel = CancelOnDrop(call.clone());

        let (token, mut last) = (context.meta.get_progress_token(), -1.0);
        Ok(loop {
            tokio::select! {
                biased;
                // The protocol wants progress to rise with each notification.
                Some(now) = progress.recv() => if let Some(token) = token.clone().filter(|_| now.fraction > last) {
                    last = now.fraction;
                    let notice = ProgressNotificationParam::new(token, now.fraction).with_total(1.0).with_message(now.message);
                    let _ = context.peer.notify_progress(notice).await;
                },
                outcome = &mut running => break outcome.map_err(|_| internal("the call panicked"))?,
                () = context.ct.cancelled() => break Some(Err(Error::new(crate::ErrorCode::Cancelled, "the call was cancelled"))),
            }
        })
    }
}

/// Waits a moment, and says whether the list is then another.
async fn tools_change(sidecar: &Sidecar, known: &mut Arc<Offered>) -> bool {
    tokio::time::sleep(LOOK_FOR_CHANGES).await;
    let (before, host) = (std::mem::replace(known, sidecar.offered().0), &sidecar.host);
    !Arc::ptr_eq(&before, known) && before.listed(host) != known.listed(host)
}

fn typed<T: DeserializeOwned>(value: Value) -> Result<T, ErrorData> {
    serde_json::from_value(value).map_err(internal)
}

fn internal(error: impl ToString) -> ErrorData {
    ErrorData::internal_error(error.to_string(), None)
}

fn http_request(context: &RequestContext<RoleServer>) -> Option<&axum::http::request::Parts> {
    context.extensions.get()
}

impl ServerHandler for Connection {
    fn get_info(&self) -> ServerConfig {
        let (title, prefix) = (&self.sidecar.host.title, self.sidecar.host.tool_prefix());
        let instructions = match self.sidecar.provider.as_reference() {
            Some(own) => own.into(),
            None => format!(
                "Typed operations for {title}. Start with {prefix}_status. Set `approved` only for a change that the user has agreed to. \
                 `session` takes an id from {prefix}_sessions, when several copies are running. \
                 After `timeout` or `outcome_unknown`, look at the scene before you repeat a change."
            ),
        };
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_tools()
                .enable_tool_list_changed()
                .enable_resources()
                .build(),
        )
        .with_server_info(Implementation::new(
            format!("dcc-skills-{prefix}"),
            env!("CARGO_PKG_VERSION"),
        ))
        .with_instructions(instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        // `verbatim` fills them in.
        Ok(ListToolsResult::with_all_items(Vec::new()))
    }

    /// A client that began with a handshake lists the tools once, and then only when it is told to.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let (sidecar, connection) = (self.sidecar.clone(), Arc::downgrade(&self.selection));
        let mut known = sidecar.offered().0;
        tokio::spawn(async move {
            while sidecar.project.is_some() && connection.strong_count() > 0 {
                if tools_change(&sidecar, &mut known).await {
                    let _ = context.peer.notify_tool_list_changed().await;
                }
            }
        });
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        // The client is told that it is heard before `listen` starts, and a change may come between.
        self.listened_from();
        Some(SubscriptionFilter::builder().tools_list_changed().build())
    }

    /// A client that had no handshake is told only while it listens.
    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut known = self.listened_from();
        loop {
            tokio::select! {
                () = context.cancelled() => return Ok(()),
                // The sink refuses what the client did not ask for.
                has_changed = tools_change(&self.sidecar, &mut known) => if has_changed {
                    let _ = context.sink().notify_tool_list_changed().await;
                },
            }
        }
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let is_modern =
            context.protocol_version().is_some_and(|version| version.as_str() >= STATELESS_SINCE);
        let is_stateless = http_request(&context)
            .is_some_and(|http| is_modern || !http.headers.contains_key("mcp-session-id"));
        let declared = client_roots::known(&request, &context);
        let wants_more = Arc::new(AtomicBool::new(false));
        let unasked = declared.is_none().then(|| wants_more.clone());
        let with = |declared: Vec<_>| [self.sidecar.roots.clone(), declared].concat();
        let roots = Roots { folders: with(declared.unwrap_or_default()), unasked };
        let name = request.name.clone();
        let again = roots.unasked.is_some().then(|| request.clone());
        let mut outcome = self.run(request, roots, is_stateless, &context).await?;
        if let Some(request) = again.filter(|_| wants_more.load(Ordering::Relaxed)) {
            if is_modern {
                return Ok(client_roots::question());
            }
            let roots = Roots { folders: with(client_roots::ask(&context).await), unasked: None };
            outcome = self.run(request, roots, is_stateless, &context).await?;
        }
        let missing = || ErrorData::invalid_params(format!("there is no tool {name:.80}"), None);
        Ok(match outcome.ok_or_else(missing)? {
            Ok(json) => {
                let (text, images) = artifacts::without_images(text(json)).map_err(internal)?;
                // Codex, opencode and Claude Code drop the images of a result that has this.
                let is_structured = images.is_empty()
                    || self.sidecar.offered().0.tool(&name).is_some_and(Tool::lists_output);
                let mut result = match is_structured {
                    true => self.sidecar.results.hold(text),
                    false => CallToolResult::success(vec![ContentBlock::text(text)]),
                };
                result.content.extend(typed::<Vec<_>>(images.into())?);
                result
            }
            // Text alone: a client throws when structured content does not fit the output schema.
            Err(error) => {
                let text = format!("{}: {error}", error.code());
                CallToolResult::error(vec![ContentBlock::text(text)])
            }
        }
        .into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(typed(artifacts::list())?))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let missing = || {
            ErrorData::resource_not_found(
                format!("{:.100} is not stored; old captures are removed", request.uri),
                None,
            )
        };
        Ok(ReadResourceResult::new(typed(artifacts::read(&request.uri).ok_or_else(missing)?)?)
            .into())
    }
}

struct CancelOnDrop(Call);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
