//! What adopted skills need in dcc-skills.yaml.

use std::path::{Path, PathBuf};

use dcc_manifest::diagnostic::{Diagnostic, Diagnostics};
use dcc_manifest::model::config::Config;
use dcc_manifest::source::Source;
use dcc_templates::host::{Host, Language};
use serde_json::{Value, json};

use super::{Adopter, USUAL_HOST, host_id, insert, layout};
use crate::handwritten::Skill;

impl Adopter<'_> {
    /// Finds the skill's host, or declares it, and lets it import the package that holds the skill.
    pub(super) fn host(&mut self, skill: &Skill, out: &mut Diagnostics) -> Option<Host> {
        let written = skill.host().unwrap_or(USUAL_HOST);
        if self.config.hosts.find(written).is_err() {
            self.add_setting(
                &["host_settings", &host_id(skill), "language"],
                "python".into(),
                out,
            )?;
        }
        let host = self.config.hosts.find(written).ok()?.clone();
        let known = self.config.host_settings.get(&*host.id).map_or(&[][..], |it| &it.python_path);
        let folder = import_root(&skill.folder)
            .filter(|it| it.starts_with(self.root) && host.language == Language::Python);
        let folder = folder
            .map(|it| self.reader.label(&it))
            .map(|it| if it.is_empty() { ".".into() } else { it });
        if let Some(folder) = folder.filter(|folder| !known.contains(folder)) {
            self.add_setting(&["host_settings", &host.id, "python_path"], json!([folder]), out)?;
        }
        Some(host)
    }

    pub(super) fn make_way(&mut self, host: &Host, key: &str, tool: &str, out: &mut Diagnostics) {
        for (_, standard) in
            self.standard.operations.iter().filter(|(its_host, _)| its_host == host)
        {
            if self.config.keeps_standard(host, &standard.key)
                && (standard.key == key || standard.tool_name(&host.tool_prefix()) == tool)
            {
                let rule = format!("{}/{}", host.id, standard.key);
                self.add_setting(&["standard", "exclude"], json!([rule]), out);
                self.excluded.insert(rule);
            }
        }
    }

    fn add_setting(&mut self, path: &[&str], value: Value, out: &mut Diagnostics) -> Option<()> {
        let added = insert::insert(&self.settings, path, &value).ok_or_else(|| {
            let error = Diagnostic::error(
                "not-adoptable",
                format!("cannot add to `{}` as it is written", path.join(".")),
            );
            error
                .in_file(&self.config.source)
                .help(format!("add {} there yourself, and adopt again", layout::flow(&value)))
        });
        self.settings = out.ok(added)?;
        self.config = Config::parse(&Source::new(&self.config.source, &*self.settings), out)?;
        Some(())
    }
}

/// The folder from which the outermost package around this one is imported.
fn import_root(folder: &Path) -> Option<PathBuf> {
    let is_package = |folder: &&Path| folder.join("__init__.py").is_file();
    let nearest = folder.ancestors().take(4).find(is_package)?;
    nearest.ancestors().find(|folder| !is_package(folder)).map(PathBuf::from)
}
