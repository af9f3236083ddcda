//! The command `run`.

use std::io::{self, Read};
use std::path::Path;

use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::model::Workflow;
use dcc_manifest::read::MAX_FILE_BYTES;
use dcc_manifest::source::Source;
use dcc_templates::host::Host;
use serde_json::Value;

use super::caller::{Caller, answer, parse_params};
use crate::operation::text;
use crate::plan::{Given, code_of};
use crate::{Call, Error, ErrorCode, Registry};

/// Run a file of steps as one change
#[derive(clap::Args)]
pub struct RunArgs {
    /// A YAML or JSON list of steps, or - to read it from stdin
    file: String,
    /// The values that `${params.x}` refers to, as a JSON object
    #[arg(long, value_name = "JSON")]
    params: Option<String>,
    /// Check the steps and say what they need, and run none
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    caller: Caller,
    /// Stdin is a workflow as JSON, from its script under dcc-mcp-core
    #[arg(long, hide = true)]
    forwarded: bool,
}

impl RunArgs {
    /// Runs the steps and prints how it went. `Ok(false)` if they were refused, or failed.
    pub fn answer(self, host: &Host, registry: Registry, as_json: bool) -> Result<bool, Error> {
        let call =
            Call { reach: registry.reach.clone(), is_by_person: !self.forwarded, ..Call::new() };
        let mut faults = Diagnostics::default();
        let written = (!self.forwarded).then(|| self.read(&mut faults)).transpose()?;
        answer(self.caller.call(call, registry.policy), false, as_json, |call| {
            // A line for each of a thousand steps would bury the result.
            let call = Call { listener: None, ..call };
            let given = |document| Given {
                host: &host.id,
                document,
                is_offered: &|_| true,
                call: call.clone(),
            };
            let document = match written {
                None => serde_json::from_reader(io::stdin().lock()).map_err(Error::failed)?,
                Some(mut written) => {
                    let check =
                        |document: &Value| Given { document, ..given(&Value::Null) }.faults();
                    written.settle(check, &mut faults);
                    refusal(faults).map_or(Ok(written.document), Err)?
                }
            };
            let plan = given(&document);
            if self.dry_run { plan.dry_run() } else { plan.run() }.map(text)
        })
    }

    fn read(&self, faults: &mut Diagnostics) -> Result<Workflow, Error> {
        let source = if self.file == "-" {
            let mut bytes = Vec::new();
            io::stdin().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
            Source::from_bytes("stdin", &bytes)
        } else {
            Source::read(Path::new(""), &self.file)
        };
        let Some(mut written) =
            faults.ok(source).and_then(|source| Workflow::read(&source, faults))
        else {
            return Err(refusal(std::mem::take(faults)).unwrap_or(Error::failed("it has no steps")));
        };
        let given = self.params.as_deref().map(parse_params).transpose()?;
        match (&mut written.document["params"], given) {
            (Value::Null | Value::Object(_), None) => {}
            (Value::Object(own), Some(Value::Object(given))) => own.extend(given),
            (own @ Value::Null, Some(given @ Value::Object(_))) => *own = given,
            _ => {
                return Err(Error::new(
                    ErrorCode::InvalidParams,
                    "`params` has to be a map of values",
                ));
            }
        }
        Ok(written)
    }
}

fn refusal(faults: Diagnostics) -> Option<Error> {
    let errors = Vec::from_iter(faults.into_sorted().into_iter().filter(|fault| fault.is_error()));
    let lines = Vec::from_iter(errors.iter().map(ToString::to_string));
    Some(Error::new(code_of(errors.first()?.rule), lines.join("\n")))
}
