//! An operation whose body is a script that a host runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dcc_codegen::config::HostSettings;
use dcc_codegen::contract::{Contract, Effect};
use serde_json::{Value, json};

use super::Client;
use crate::{Context, Error, catalog, home};

/// What the operations of one skill share.
pub(crate) struct SkillFiles {
    pub client: Arc<Client>,
    /// The project's folder. `None` for the standard catalog.
    pub root: Option<PathBuf>,
    pub folder: String,
    pub module: String,
    pub runtime: String,
    pub settings: HostSettings,
}

#[derive(Clone)]
pub(crate) struct Script {
    pub skill: Arc<SkillFiles>,
    pub name: String,
}

impl Script {
    /// With `as_job`, the answer is the job's id.
    pub fn call(
        &self,
        contract: &Contract,
        hash: &str,
        params: Value,
        as_job: bool,
        context: &Context,
    ) -> Result<Value, Error> {
        let skill = &*self.skill;
        let session = skill.client.choose(context.session())?;
        let root = skill.root.clone().map_or_else(catalog::root, Ok)?;
        let mut request = json!({
            "method": "call",
            "skill": root.join(&skill.folder).to_string_lossy(),
            "module": skill.module,
            "runtime": root.join(&skill.runtime).to_string_lossy(),
            "operation": self.name,
            "key": contract.key,
            "hash": hash,
            "job": as_job,
            "raw": context.policy().allows_raw_execution(),
            "person": context.is_by_person(),
            "timeout_secs": context.time_left().as_secs_f64(),
        });
        request["params"] = params;
        skill.client.request(
            &session,
            with_settings(request, &root, &skill.settings),
            contract.effect != Effect::Read,
            context,
        )
    }
}

pub(crate) fn with_settings(mut request: Value, root: &Path, settings: &HostSettings) -> Value {
    request["python_path"] = settings
        .python_path
        .iter()
        .map(|folder| root.join(folder).to_string_lossy().into_owned())
        .collect();
    request["env"] = json!(settings.env);
    request["env"]["DCC_SKILLS_ARTIFACTS"] = home::artifacts().to_string_lossy().into();
    request
}
