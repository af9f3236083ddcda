//! What skills say of each other.

use std::path::PathBuf;

use dcc_contract::hint::nearest;
use dcc_manifest::diagnostic::Diagnostic;
use dcc_manifest::source::Span;
use dcc_manifest::yaml::Node;
use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::Finding;
use super::adapters::{CORE_TOOLS, is_core_tool};
use super::tools::name_problem;
use crate::handwritten::Skill;

/// As much of a skill as can leave the thread that read it.
pub(super) struct Outline {
    name: String,
    name_span: Option<Span>,
    parent: Option<PathBuf>,
    host: Option<String>,
    /// Their full names.
    pub tools: Vec<String>,
    is_complete: bool,
    next_tools: Vec<Mention>,
    depends: Vec<(String, Span)>,
}

struct Mention {
    name: String,
    span: Span,
    by: (String, Span),
}

impl Outline {
    pub fn of(skill: &Skill) -> Self {
        let mut next_tools = Vec::new();
        for tool in &skill.tools {
            let Some(next) = tool.get("next-tools") else { continue };
            let lists = [next.get("on-success"), next.get("on-failure"), Some(next)];
            for node in lists.into_iter().flatten().filter_map(Node::items).flatten() {
                let by = (tool.name.clone(), tool.span.clone());
                next_tools.extend(node.text().map(|name| Mention {
                    name: name.into(),
                    span: node.span.clone(),
                    by,
                }));
            }
        }
        let depends = skill.setting("depends").map(|entry| &entry.value);
        let depends =
            depends.into_iter().flat_map(|it| it.items().unwrap_or(std::slice::from_ref(it)));
        let depends = depends.flat_map(|node| {
            let names = node.text().unwrap_or_default().split(',').map(str::trim);
            names.filter(|name| !name.is_empty()).map(|name| (name.into(), node.span.clone()))
        });
        Self {
            name: skill.name.clone(),
            name_span: skill.get("name").map(|name| name.span.clone()),
            parent: skill.folder.parent().map(PathBuf::from),
            host: skill.host().map(str::to_lowercase),
            tools: skill.tools.iter().map(|tool| tool.full_name(&skill.name)).collect(),
            is_complete: skill.is_complete,
            next_tools,
            depends: depends.collect(),
        }
    }

    fn finding(&self, diagnostic: Diagnostic) -> Finding {
        Finding { skill: Some(self.name.clone()), ..diagnostic.into() }
    }
}

struct Known<'a> {
    /// By the prefix of their tools.
    skills: HashMap<String, Vec<&'a Outline>>,
    tools: HashSet<String>,
    bare_names: HashSet<String>,
}

fn fold(name: &str) -> String {
    name.replace('-', "_")
}

pub(super) fn check(skills: &[Outline], neighbours: &[Outline]) -> Vec<Finding> {
    let mut known =
        Known { skills: HashMap::new(), tools: HashSet::new(), bare_names: HashSet::new() };
    for skill in neighbours.iter().chain(skills) {
        known.skills.entry(fold(&skill.name)).or_default().push(skill);
        known.tools.extend(skill.tools.iter().map(|name| fold(name)));
    }
    let bare = known.tools.iter().filter_map(|name| Some(name.split_once("__")?.1));
    let of_core = CORE_TOOLS.iter().flat_map(|(_, tools)| tools.split(' '));
    known.bare_names = bare.chain(of_core).map(str::to_owned).collect();

    let mut findings = Vec::new();
    for skill in skills {
        let whole = known.duplicate(skill).into_iter().chain(known.dependencies(skill));
        findings.extend(whole.map(|diagnostic| skill.finding(diagnostic)));
        for mention in &skill.next_tools {
            findings.extend(known.next_tool(mention).map(|diagnostic| {
                let (tool, owner) = mention.by.clone();
                Finding { tool: Some(tool), owner: Some(owner), ..skill.finding(diagnostic) }
            }));
        }
    }
    findings
}

impl Known<'_> {
    fn named(&self, name: &str) -> &[&Outline] {
        self.skills.get(&fold(name)).map_or(&[], Vec::as_slice)
    }

    /// Copies in other folders, such as a build's, are never loaded together.
    fn duplicate(&self, skill: &Outline) -> Option<Diagnostic> {
        let mut earlier =
            self.named(&skill.name).iter().take_while(|it| !std::ptr::eq(**it, skill));
        let first = earlier.find(|it| it.parent == skill.parent && it.host == skill.host)?;
        let message = format!("two skills are called `{}`, and only one is loaded", skill.name);
        let error = Diagnostic::error("duplicate-skill", message);
        Some(
            error
                .at(skill.name_span.as_ref()?, "rename one")
                .at(first.name_span.as_ref()?, "the other"),
        )
    }

    fn dependencies<'a>(&'a self, skill: &'a Outline) -> impl Iterator<Item = Diagnostic> {
        skill.depends.iter().filter_map(move |(name, span)| {
            if self.named(name).is_empty() && !CORE_TOOLS.iter().any(|it| it.0 == fold(name)) {
                let message = format!("the skill depends on `{name}`, which was not found");
                let label = "dcc-mcp-core does not load a skill until it finds them all";
                return Some(Diagnostic::warning("unresolved-name", message).at(span, label));
            }
            self.leads_back(name, skill).then(|| {
                let message = format!("`{name}` leads back to `{}`, so neither loads", skill.name);
                Diagnostic::error("dependency-cycle", message).at(span, "remove one dependency")
            })
        })
    }

    fn leads_back(&self, from: &str, skill: &Outline) -> bool {
        let (mut pending, mut seen) = (vec![from], HashSet::new());
        while let Some(name) = pending.pop() {
            let beside = self.named(name).iter().filter(|it| it.parent == skill.parent);
            let next = beside.flat_map(|it| &it.depends).map(|(name, _)| name.as_str());
            if seen.insert(name) {
                pending.extend(next);
            }
        }
        seen.contains(skill.name.as_str())
    }

    fn next_tool(&self, Mention { name, span, .. }: &Mention) -> Option<Diagnostic> {
        if let Some(problem) = name_problem(name) {
            let message = format!("dcc-mcp-core drops `{name}` from `next-tools`");
            return Some(Diagnostic::error("unknown-next-tool", message).at(span, problem));
        }
        let full = fold(name);
        if self.tools.contains(&full) || self.bare_names.contains(&full) || is_core_tool(&full) {
            return None;
        }
        let (prefix, bare) = full.split_once("__").unwrap_or(("", &full));
        let owners = self.named(prefix);
        if owners.iter().any(|owner| !owner.is_complete) {
            return None;
        }
        let of_core = CORE_TOOLS.iter().find(|it| it.0 == prefix && !prefix.is_empty());
        if owners.is_empty() && of_core.is_none() {
            let message = format!("`next-tools` names `{name}`, which was not found");
            let label = "unless an adapter or a skill elsewhere provides it";
            return Some(Diagnostic::warning("unresolved-name", message).at(span, label));
        }
        let own =
            owners.iter().flat_map(|it| &it.tools).filter_map(|it| Some(it.split_once("__")?.1));
        let near = nearest(bare, own.chain(of_core.into_iter().flat_map(|it| it.1.split(' '))));
        let label = near.map_or(format!("`{prefix}` has no `{bare}`"), |near| {
            format!("did you mean `{prefix}__{near}`?")
        });
        Some(
            Diagnostic::error("unknown-next-tool", format!("there is no tool `{name}`"))
                .at(span, label),
        )
    }
}
