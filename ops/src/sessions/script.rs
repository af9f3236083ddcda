//! An operation whose body is a script that a host runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dcc_contract::Effect;
use dcc_manifest::model::config::{HostSettings, SHARED_RUNTIME};
use serde_json::Value;

use super::Sessions;
use crate::operation::Json;
use crate::registry::Entry;
use crate::wire::{Adopted, Helpers, Method, Place};
use crate::{Context, Error, catalog, home};

/// What the operations of one skill share.
pub(crate) struct SkillFiles {
    pub client: Arc<Sessions>,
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
    pub adopted: Option<Adopted>,
}

impl Script {
    pub fn root(&self) -> Result<PathBuf, Error> {
        self.skill.root.clone().map_or_else(catalog::folder, Ok)
    }

    pub fn place(&self, root: &Path) -> Result<Place<'_>, Error> {
        let (module, runtime) = match self.adopted {
            Some(_) => ("_adopted", catalog::folder()?.join("lib").join(SHARED_RUNTIME)),
            None => (&*self.skill.module, root.join(&self.skill.runtime)),
        };
        Ok(Place {
            skill: root.join(&self.skill.folder).to_string_lossy().into(),
            module,
            runtime: runtime.to_string_lossy().into(),
            operation: &self.name,
            adopted: self.adopted.as_ref(),
        })
    }

    /// With `as_job`, the answer is the job's id.
    pub fn call(
        &self,
        entry: &Entry,
        params: Value,
        as_job: bool,
        context: &Context,
    ) -> Result<Json, Error> {
        let (skill, contract) = (&*self.skill, &*entry.contract);
        let session = skill.client.choose_for(context)?;
        context.keep_checkpoint(&session, contract)?;
        let root = self.root()?;
        let call = Method::Call {
            place: self.place(&root)?,
            key: &contract.key,
            hash: entry.hash(),
            job: as_job,
            raw: context.policy().allows_raw_execution(),
            person: context.is_by_person(),
            fixed: skill.root.is_none(),
            read: contract.effect == Effect::Read,
            timeout_secs: context.time_left().as_secs_f64(),
            params,
            helpers: helpers(&root, &skill.settings),
        };
        skill.client.request(&session, &call, contract.effect != Effect::Read, context)
    }
}

pub(crate) fn helpers(root: &Path, settings: &HostSettings) -> Helpers {
    let folders = settings.python_path.iter().map(|folder| root.join(folder));
    let mut env = settings.env.clone();
    env.insert("DCC_SKILLS_ARTIFACTS".into(), home::artifacts().to_string_lossy().into());
    Helpers { python_path: folders.map(|folder| folder.to_string_lossy().into()).collect(), env }
}
