//! The frontmatter of a SKILL.md, and what in it makes core refuse or misread the skill.

use dcc_manifest::diagnostic::Diagnostic;
use dcc_manifest::names::is_among;
use dcc_manifest::yaml::Node;

use super::document::{self, Document};
use super::shape::{Judge, is_text};
use super::{Edit, Fault, Reader, Skill, keys};

pub(super) const NESTED_FORM: &str =
    "write it like this:\nmetadata:\n  dcc-mcp:\n    dcc: blender\n    tools: tools.yaml";
const SKILL_IS_LOST: &str = "so dcc-mcp-core does not load the skill";

impl Skill {
    pub(super) fn read_frontmatter(&mut self, reader: &Reader) -> Option<Document> {
        let path = self.folder.join("SKILL.md");
        if !path.is_file() {
            let error =
                Diagnostic::error("missing-file", "these tools have no SKILL.md beside them");
            let error = error.in_file(&reader.label(&self.folder.join("tools.yaml")));
            self.faults.push(error.help("dcc-mcp-core needs one, with exactly that name").into());
            return None;
        }
        let source = self.read(reader, &path)?;
        let start = source.text.len() - source.text.trim_start().len();
        let rest = source.text[start..].strip_prefix("---");
        let end = rest.and_then(|rest| rest.find("\n---")).map(|end| start + "---\n".len() + end);
        if start > 0 || end.is_none() {
            let message = format!("the file does not begin with frontmatter, {SKILL_IS_LOST}");
            let label = "it has to stand between two lines of `---`, with nothing before it";
            let blank = end.map(|_| vec![Edit { span: source.span(0..start), text: "".into() }]);
            let fault = Fault::error("frontmatter-start", &source.span(0..0), message, label);
            self.faults.push(fault.repaired_by(blank));
        }
        document::parse(&source, end?, &mut self.faults)
    }

    pub(super) fn judge_frontmatter(&mut self) {
        let Some(top) = self.frontmatter.as_ref().map(|document| document.root.clone()) else {
            return;
        };
        let mut faults = Vec::new();
        let mut judge = Judge { consequence: SKILL_IS_LOST, out: &mut faults };
        judge.record(&top, keys::FRONTMATTER);
        judge.out.retain(|fault| fault.diagnostic.is_error());
        match top.get("name") {
            Some(name) if is_text(name) && name.text() != Some("") => {
                self.name = name.text().unwrap_or_default().into();
            }
            Some(_) => {}
            None => judge.refuse(&top.span, "the frontmatter has no `name`", "add one", None),
        }
        let allowed = top.get("allowed-tools").or(top.get("allowed_tools"));
        let is_names =
            |node: &Node| node.items().map_or(is_text(node), |all| all.iter().all(is_text));
        if let Some(node) = allowed.filter(|node| !is_names(node)) {
            judge.refuse(
                &node.span,
                "`allowed-tools` needs names",
                "give some, or remove it",
                None,
            );
        }
        for (key, entry) in top.entries().into_iter().flatten() {
            if !keys::FRONTMATTER.iter().any(|(spellings, _)| spellings.contains(&&**key)) {
                let message = format!("`{key}` may not stand at the top, {SKILL_IS_LOST}");
                let fault =
                    Fault::error("not-nested", &entry.key, message, "move it under `metadata`");
                faults.push(fault.help(NESTED_FORM));
            }
        }
        for (key, entry) in top.get("metadata").and_then(Node::entries).into_iter().flatten() {
            let is_nested = key == "dcc-mcp" && entry.value.entries().is_some();
            let setting = key.strip_prefix("dcc-mcp.").or(Some("dcc").filter(|dcc| key == dcc));
            let is_lost = setting.is_some_and(|setting| {
                is_among(keys::METADATA, setting) && self.setting(setting).is_none()
            });
            if is_lost || (keys::is_like(key, "dcc-mcp") && !is_nested) {
                let message = format!("dcc-mcp-core does not read `{key}` in this form");
                faults.push(Fault::error("not-nested", &entry.key, message, "").help(NESTED_FORM));
            }
        }
        self.faults.extend(faults);
    }
}
