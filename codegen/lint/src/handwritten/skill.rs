//! A skill's folder: its SKILL.md, the files that this names, and its scripts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dcc_manifest::names::is_among;
use dcc_manifest::source::{Source, Span};
use dcc_manifest::yaml::{Entry, Node};

use super::document::{self, Document};
use super::frontmatter::NESTED_FORM;
use super::shape::{Judge, is_text};
use super::{Edit, Fault, Reader, Tool, keys, repair};

const FILE_IS_LOST: &str = "so dcc-mcp-core drops the whole file";

pub(crate) struct Skill {
    pub folder: PathBuf,
    /// From the frontmatter, or else the folder's.
    pub name: String,
    pub frontmatter: Option<Document>,
    /// The root of the file that declares the tools.
    pub tools_file: Option<Node>,
    pub tools: Vec<Tool>,
    pub groups: Vec<Node>,
    /// What core finds in `scripts/`, in order.
    pub scripts: Vec<PathBuf>,
    /// The SKILL.md and the YAML files that were read.
    pub sources: Vec<Arc<Source>>,
    /// Where core drops, misreads or ignores something. With no error, core sees what is here.
    pub faults: Vec<Fault>,
    /// False if a file that may declare tools could not be parsed.
    pub is_complete: bool,
}

impl Reader {
    pub(crate) fn skill(&self, folder: &Path) -> Skill {
        let mut skill = Skill {
            folder: folder.into(),
            name: folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            frontmatter: None,
            tools_file: None,
            tools: Vec::new(),
            groups: Vec::new(),
            scripts: scripts(folder),
            sources: Vec::new(),
            faults: Vec::new(),
            is_complete: true,
        };
        skill.frontmatter = skill.read_frontmatter(self);
        skill.is_complete = skill.frontmatter.is_some();
        skill.judge_frontmatter();
        skill.read_tools(self);
        skill.read_groups(self);
        skill
    }
}

impl Skill {
    /// A key at the top of the frontmatter.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.frontmatter.as_ref()?.root.get(key)
    }

    /// A key under `metadata.dcc-mcp`.
    pub fn setting(&self, key: &str) -> Option<&Entry> {
        self.get("metadata")?.get("dcc-mcp")?.entry(key).filter(|entry| !entry.value.is_null())
    }

    /// As it is written, which may be a host that dcc-skills does not know.
    pub fn host(&self) -> Option<&str> {
        self.setting("dcc")?.value.text()
    }

    /// The tool in whose entry a place lies.
    pub fn tool_at(&self, place: &Span) -> Option<&Tool> {
        let is_before =
            |tool: &Tool| tool.node.as_ref().is_some_and(|it| it.span.end < place.start);
        let tool = self.tools.get(self.tools.partition_point(is_before))?;
        let span = &tool.node.as_ref()?.span;
        (Arc::ptr_eq(&span.source, &place.source) && span.start <= place.start).then_some(tool)
    }

    /// Whether a script is there. Most are in `scripts`, which saves asking the system.
    pub fn has(&self, script: &Path) -> bool {
        let listed = self.scripts.binary_search_by_key(&script.as_os_str(), |it| it.as_os_str());
        listed.is_ok() || script.is_file()
    }

    /// Whether dcc-skills generates its tools.
    pub fn is_declared(&self) -> bool {
        self.get("metadata").is_some_and(|metadata| metadata.get("dcc-skills").is_some())
            || self.sources.iter().any(|source| dcc_codegen::emit::stamp::is_on(&source.text))
    }

    pub(super) fn read(&mut self, reader: &Reader, path: &Path) -> Option<Arc<Source>> {
        let (bytes, source) = reader.file(path);
        let source = source.map_err(|diagnostic| self.faults.push(diagnostic.into())).ok()?;
        if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(&bytes) {
            // YAML survives the mark only where it does not shift the first key.
            let survives = path.extension().is_some_and(|extension| extension != "md")
                && source.text.starts_with(['#', '\n'])
                && encoding == encoding_rs::UTF_8;
            if !survives {
                let start = source.span(0..0);
                let form = match encoding.name() {
                    "UTF-8" => "a file that starts with a byte-order mark",
                    _ => "UTF-16",
                };
                let message = format!("dcc-mcp-core cannot read {form}");
                let fault = Fault::error("encoding", &start, message, "save it as plain UTF-8");
                self.faults
                    .push(fault.repaired_by(Some(vec![Edit { span: start, text: "".into() }])));
            }
        }
        self.sources.push(source.clone());
        Some(source)
    }

    fn read_tools(&mut self, reader: &Reader) {
        let mut listed = self.get("tools").filter(|node| node.items().is_some()).cloned();
        let usual = self.folder.join("tools.yaml");
        let path = match self.setting("tools").cloned() {
            Some(inline) if inline.value.text().is_none() => {
                let message = "dcc-mcp-core does not read tools that are listed in the SKILL.md";
                let label = "move them to tools.yaml, and write `tools: tools.yaml`";
                self.faults.push(Fault::error("unread-tools", &inline.key, message, label));
                listed = Some(inline.value);
                None
            }
            Some(named) => self.sibling(&named.value),
            None if usual.is_file() => {
                self.report_unnamed_tools();
                Some(usual)
            }
            None => None,
        };
        if let Some(path) = path {
            self.tools_file = self.read_yaml(reader, &path);
            self.is_complete = self.tools_file.is_some();
        }
        if let Some(file) = &self.tools_file {
            listed = file.get("tools").cloned();
            self.groups = file.get("groups").and_then(Node::items).unwrap_or_default().into();
        }
        let mut judge = Judge { consequence: FILE_IS_LOST, out: &mut self.faults };
        for node in listed.as_ref().and_then(Node::items).unwrap_or_default() {
            if node.entries().is_some() || is_text(node) {
                judge.record(node, keys::TOOL);
                self.tools.push(Tool::declared(node, &self.folder, &self.scripts));
            } else {
                let problem = format!("a tool is a map or a name, and this is {}", node.describe());
                judge.refuse(&node.span, &problem, "", None);
            }
        }
        let is_sound = !self.faults.iter().any(|fault| fault.diagnostic.is_error());
        if let (true, true, [first, ..]) = (self.tools.is_empty(), is_sound, &*self.sources) {
            let start = first.span(0..0);
            self.tools =
                self.scripts.iter().map(|script| Tool::of_script(script, &start)).collect();
        }
    }

    fn report_unnamed_tools(&mut self) {
        let Some(top) = self.frontmatter.as_ref().map(|document| &document.root) else { return };
        if self.faults.iter().any(|fault| fault.diagnostic.rule == "not-nested") {
            return;
        }
        let place = top.entry("metadata").map_or(&top.span, |entry| &entry.key);
        let message = "dcc-mcp-core does not read tools.yaml, since the SKILL.md does not name it";
        let is_free = top.get("metadata").and_then(|it| it.get("dcc-mcp")?.get("tools")).is_none();
        let anchor = self.setting("dcc").filter(|_| is_free);
        let edits = anchor.and_then(|dcc| repair::add_after(dcc, "tools: tools.yaml"));
        let fault = Fault::error("unread-tools", place, message, "").help(NESTED_FORM);
        self.faults.push(fault.repaired_by(edits));
    }

    fn read_groups(&mut self, reader: &Reader) {
        let Some(named) = self.setting("groups").cloned() else { return };
        if named.value.text().is_none() {
            let message = "dcc-mcp-core does not read groups that are listed in the SKILL.md";
            let label = "move them to the tools file";
            return self.faults.push(Fault::warning("ignored-key", &named.key, message, label));
        }
        let is_tools_file =
            self.setting("tools").is_some_and(|it| it.value.text() == named.value.text());
        if !is_tools_file
            && let Some(path) = self.sibling(&named.value)
            && let Some(file) = self.read_yaml(reader, &path)
            && let Some(groups) = file.get("groups").and_then(Node::items)
        {
            self.groups = groups.into();
        }
    }

    fn sibling(&mut self, named: &Node) -> Option<PathBuf> {
        let name = named.text()?;
        let (path, lower) = (self.folder.join(name), name.to_lowercase());
        let problem = if !lower.ends_with(".yaml") && !lower.ends_with(".yml") {
            "is not a .yaml or .yml file"
        } else if !path.is_file() {
            "does not exist"
        } else {
            return Some(path.components().collect());
        };
        let label = "name a YAML file, relative to the skill's folder";
        self.faults.push(Fault::error(
            "missing-file",
            &named.span,
            format!("`{name}` {problem}"),
            label,
        ));
        self.is_complete = false;
        None
    }

    fn read_yaml(&mut self, reader: &Reader, path: &Path) -> Option<Node> {
        let source = self.read(reader, path)?;
        let root = document::parse(&source, source.text.len(), &mut self.faults)?.root;
        let mut judge = Judge { consequence: FILE_IS_LOST, out: &mut self.faults };
        if root.entries().is_none() && !root.is_null() {
            let problem = format!("the file must be a map, and is {}", root.describe());
            judge.refuse(&root.span, &problem, "put this under `tools:` or `groups:`", None);
        }
        judge.record(&root, keys::TOOLS_FILE);
        Some(root)
    }
}

/// Core passes over links here.
fn scripts(folder: &Path) -> Vec<PathBuf> {
    let is_script = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        is_among(keys::SCRIPT_EXTENSIONS, &extension)
    };
    let entries = std::fs::read_dir(folder.join("scripts")).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let mut found: Vec<_> = files.map(|entry| entry.path()).filter(is_script).collect();
    found.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    found
}
