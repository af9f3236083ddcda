//! The declarations of the sidecar's own tools.

use dcc_contract::{Contract, Effect};
use dcc_templates::host::Host;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use super::arguments;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BuiltIn {
    Status,
    Sessions,
    SelectSession,
    OperationCatalog,
    ValidateOperation,
    RunOperation,
    RunPlan,
    JobStatus,
    JobCancel,
    IndexedToolCatalog,
    CallIndexedTool,
    NativeApiCatalog,
}

use BuiltIn::*;

impl BuiltIn {
    pub const ALL: [Self; 12] = [
        Status,
        Sessions,
        SelectSession,
        OperationCatalog,
        ValidateOperation,
        RunOperation,
        RunPlan,
        JobStatus,
        JobCancel,
        IndexedToolCatalog,
        CallIndexedTool,
        NativeApiCatalog,
    ];

    pub fn name(self) -> &'static str {
        self.declaration().0
    }

    fn declaration(self) -> (&'static str, fn() -> Schema) {
        match self {
            Status => ("status", schema::<arguments::Status>),
            Sessions => ("sessions", schema::<arguments::Sessions>),
            SelectSession => ("select_session", schema::<arguments::SelectSession>),
            OperationCatalog => ("operation_catalog", schema::<arguments::OperationCatalog>),
            ValidateOperation => ("validate_operation", schema::<arguments::ValidateOperation>),
            RunOperation => ("run_operation", schema::<arguments::RunOperation>),
            RunPlan => ("run_plan", schema::<arguments::RunPlan>),
            JobStatus => ("job_status", schema::<arguments::JobStatus>),
            JobCancel => ("job_cancel", schema::<arguments::JobCancel>),
            IndexedToolCatalog => ("indexed_tool_catalog", schema::<arguments::IndexedToolCatalog>),
            CallIndexedTool => ("call_indexed_tool", schema::<arguments::CallIndexedTool>),
            NativeApiCatalog => ("native_api_catalog", schema::<arguments::NativeApiCatalog>),
        }
    }

    /// `strongest` is the strongest effect among the operations on offer.
    pub fn contract(self, strongest: Effect) -> Contract {
        let (name, params) = self.declaration();
        let mut params = params();
        if self == RunPlan {
            params.ensure_object()["properties"]["steps"]["items"] = json!({"type": "object"});
        }
        let description = params.remove("description").unwrap_or_default();
        let effect = match self {
            RunOperation | RunPlan => strongest,
            CallIndexedTool => Effect::Raw,
            _ => Effect::Read,
        };
        Contract {
            key: name.into(),
            description: description.as_str().unwrap_or_default().replace('\n', " "),
            effect,
            idempotent: effect == Effect::Read,
            destructive: effect != Effect::Read,
            timeout_secs: 60,
            is_async: false,
            tool_name: None,
            deprecated: None,
            aliases: Vec::new(),
            params: params.to_value(),
            result: json!({"type": "object"}),
            types: Default::default(),
        }
    }

    pub fn tool(self, contract: &Contract, host: &Host) -> Value {
        let mut tool = contract.tool(&host.tool_prefix(), host.is_application());
        if let (
            Sessions | OperationCatalog | ValidateOperation | JobStatus | JobCancel
            | IndexedToolCatalog,
            Some(fields),
        ) = (self, tool["inputSchema"]["properties"].as_object_mut())
        {
            fields.shift_remove("session");
        }
        // These need no approval, and yet they change something.
        if matches!(self, SelectSession | JobCancel) {
            tool["annotations"]["readOnlyHint"] = false.into();
        }
        tool
    }
}

/// A type's schema as a contract states it: closed, with no null for what may be left out.
fn schema<T: JsonSchema>() -> Schema {
    let mut schema = T::json_schema(&mut SchemaSettings::default().into_generator());
    let keywords = schema.ensure_object();
    keywords.entry("required").or_insert(json!([]));
    keywords.insert("additionalProperties".into(), false.into());
    let fields = keywords.entry("properties").or_insert(json!({})).as_object_mut();
    for field in fields.into_iter().flatten().filter_map(|(_, field)| field.as_object_mut()) {
        field.retain(|keyword, _| {
            !matches!(&**keyword, "format" | "items" | "additionalProperties")
        });
        if let Some(Value::Array(types)) = field.get_mut("type") {
            field["type"] = types.remove(0);
        }
    }
    schema
}
