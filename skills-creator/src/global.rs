//! The flags of every command, and the project that they lead to.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use dcc_manifest::model::config::{PROJECT_FILES, find_root};
use dcc_ops::catalog::{Host, Project, find_host};
use dcc_studio::project;

#[derive(clap::Args)]
pub struct Global {
    /// The project's folder [default: the nearest one upward with a dcc-skills.yaml]
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Global {
    /// The folder that the user means, whether or not it holds a project yet.
    pub fn folder(&self) -> Result<PathBuf> {
        if let Some(given) = &self.project {
            return Ok(std::path::absolute(given)?);
        }
        let here = std::env::current_dir().context("cannot find the working folder")?;
        Ok(find_root(&here).unwrap_or(&here).to_owned())
    }

    /// For the commands that also work outside a project.
    pub fn any_root(&self) -> Result<Option<PathBuf>> {
        if self.project.is_some() {
            return self.root().map(Some);
        }
        Ok(std::env::current_dir().ok().as_deref().and_then(find_root).map(PathBuf::from))
    }

    pub fn any_project(&self) -> Result<Option<Project>> {
        Ok(self.any_root()?.as_deref().map(project::load).transpose()?)
    }

    /// A broken manifest is no reason not to start a host. So the project is read only if it
    /// declares the host, or if its bodies go into the bridge and `needs_bodies`.
    pub fn host_to_start(&self, name: &str, needs_bodies: bool) -> Result<(Host, Option<Project>)> {
        let stands_alone = |host: Host| host.installed_bodies.is_none() || !needs_bodies;
        let project =
            if find_host(name, None).is_ok_and(stands_alone) { None } else { self.any_project()? };
        Ok((find_host(name, project.as_ref())?, project))
    }

    pub fn root(&self) -> Result<PathBuf> {
        let folder = self.folder()?;
        if find_root(&folder) != Some(&folder) {
            let above = if self.project.is_some() { "" } else { " or above it" };
            bail!(
                "there is no {} in {}{above}; `dcc-skills new NAME` starts a project",
                PROJECT_FILES[0],
                folder.display()
            );
        }
        Ok(folder)
    }
}
