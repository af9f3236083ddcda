//! The files that a host loads as its bridge.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use dcc_codegen::config::STANDARD_PROJECT;
use dcc_codegen::host::{Host, Language};
use dcc_codegen::model::Project;
use dcc_codegen::paths;
use dcc_ops::__cli as ops;
use serde_json::json;

use crate::disk;

/// Inside the blank Unity project.
const UNITY_PACKAGE: &str = "Packages/dev.dcc-skills.bridge";

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Bundle {
    /// Text by relative path.
    pub files: BTreeMap<String, String>,
    /// The name of the project whose bodies are among them.
    pub project: Option<String>,
}

impl Bundle {
    /// A host that cannot load code while it runs also gets the standard bodies and the project's.
    pub fn of(host: &Host, project: Option<&Project>) -> Result<Self> {
        let (templates, bodies) = match host.language {
            Language::CSharp => ("unity/bridge", Some(format!("{UNITY_PACKAGE}/Editor/Skills"))),
            Language::JavaScript => ("photoshop/bridge", Some("skills".into())),
            Language::GdScript => ("godot/bridge", None),
            Language::Python | Language::Rust => ("python/bridge", None),
        };
        let own = dcc_templates::under(templates).map(|(path, text)| (path.into(), text.into()));
        let mut bundle = Self { files: own.collect(), project: None };
        let Some(bodies) = bodies else { return Ok(bundle) };
        bundle.project = project.map(|project| project.config.name.clone());

        let is_catalog = project.is_some_and(|project| project.config.name == STANDARD_PROJECT);
        let standard = ops::standard_root()?;
        let projects = (!is_catalog)
            .then_some((ops::standard_project(), standard.as_path()))
            .into_iter()
            .chain(project.map(|project| (project, project.root.as_path())));
        let mut modules = BTreeMap::<_, Vec<_>>::new();
        for (number, (project, root)) in projects.enumerate() {
            let (config, place) = (&project.config, format!("{bodies}/{number}"));
            for skill in project.skills().filter(|skill| skill.host == host && skill.has_scripts())
            {
                let folder = skill.folder(config);
                bundle.copy(root, &folder, host.language, &place)?;
                let module = paths::join(&folder, &format!("scripts/{}", skill.module()));
                modules.entry(skill.module()).or_default().push(format!("./{place}/{module}.js"));
            }
            if let Some(shared) = &config.paths.runtime {
                bundle.copy(root, shared, host.language, &place)?;
            }
        }
        if host.language == Language::JavaScript {
            let quoted = |text: &String| json!(text).to_string();
            let skills = modules.iter().map(|(name, files)| json!({"name": quoted(name), "files": Vec::from_iter(files.iter().map(quoted))}));
            let relay = json!(crate::launch::relay_file(host).to_string_lossy()).to_string();
            let values = json!({"relay_file": relay, "skills": Vec::from_iter(skills)});
            bundle
                .files
                .insert("installed.js".into(), dcc_codegen::emit::render("installed.js", &values));
        }
        Ok(bundle)
    }

    fn copy(&mut self, root: &Path, folder: &str, language: Language, place: &str) -> Result<()> {
        let ending = format!(".{}", language.extension());
        for path in paths::files_under(root, folder)
            .into_iter()
            .flatten()
            .filter(|path| path.ends_with(&ending))
        {
            let text = dcc_codegen::plan::read(root, &path)
                .with_context(|| format!("cannot read {path}"))?;
            self.files.insert(format!("{place}/{path}"), text);
        }
        Ok(())
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let writer = disk::Writer::alone();
        self.files.iter().try_for_each(|(path, text)| writer.write(folder, path, text))
    }

    /// Gives a folder that holds it, and that every process with the same files shares.
    pub fn unpack(&self) -> Result<std::path::PathBuf> {
        let files =
            Vec::from_iter(self.files.iter().map(|(path, text)| (path.as_str(), text.as_str())));
        ops::unpack("bridge", &files).context("cannot write the bridge's files")
    }
}
