//! Lints projects and trees of hand-written skills. Nothing here writes, or runs a skill's code.

mod adapters;
pub mod baseline;
pub(crate) mod calls;
mod contradictions;
mod finding;
pub mod fix;
pub mod formats;
mod frontmatter;
mod keywords;
mod project;
pub mod rules;
mod schema;
mod scripts;
mod silence;
mod together;
mod tools;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use dcc_codegen::emit::stamp;
use dcc_manifest::diagnostic::Diagnostic;
use dcc_manifest::lower::Standard;
use dcc_manifest::model::config::find_root;
use dcc_manifest::source::{Source, Span};
pub use finding::Finding;

use self::together::Outline;
use crate::handwritten::{Found, Reader, STACK_BYTES, Skill, Tool};

/// A skill takes some twenty times as long to check as to find, so more threads would only wait.
const MAX_THREADS: usize = 16;

pub struct Request<'a> {
    /// Absolute, and without `..`.
    pub paths: &'a [PathBuf],
    /// Findings name their files relative to this.
    pub base: &'a Path,
    pub ignored: &'a [String],
    /// Asked only for a project.
    pub standard: &'a LazyLock<Standard>,
}

#[derive(Default)]
pub struct Report {
    /// In the order of the files.
    pub findings: Vec<Finding>,
    pub projects: usize,
    pub skills: usize,
    pub tools: usize,
}

/// What came of one skill or project.
#[derive(Default)]
struct Checked {
    findings: Vec<Finding>,
    /// The files that may hold a comment that silences a rule.
    sources: Vec<Arc<Source>>,
    /// Where each adopted operation is declared, by the names of its skill and its tool.
    declarations: HashMap<(String, String), Span>,
}

pub fn run(request: &Request) -> Report {
    let reader = Reader::new(request.base);
    let mut real = HashSet::new();
    let mut real_parents = HashMap::new();
    let resolved = |path: &Path| path.canonicalize().unwrap_or(path.into());
    let mut is_new = |folder: &PathBuf| {
        real.insert(
            match folder.parent().zip(folder.file_name()).filter(|_| !folder.is_symlink()) {
                Some((parent, name)) => real_parents
                    .entry(parent.to_owned())
                    .or_insert_with(|| resolved(parent))
                    .join(name),
                None => resolved(folder),
            },
        )
    };
    let mut searches = BTreeMap::from_iter(request.paths.iter().map(|it| (it, Found::default())));
    let skills = searches.iter_mut().flat_map(|(path, found)| found.search(path));
    let skills = in_parallel(skills.filter(&mut is_new), |folder| check_skill(&reader, folder));
    let others = neighbours(skills.keys()).filter(|folder| !skills.contains_key(folder));
    let neighbours =
        Vec::from_iter(others.filter(|it| it.join("SKILL.md").is_file() && is_new(it)));
    let neighbours = in_parallel(neighbours.into_iter(), |it| Outline::of(&reader.skill(it)));

    let (mut roots, mut all) = (BTreeSet::new(), Checked::default());
    for (path, found) in searches {
        roots.extend(found.projects.into_iter().chain(find_root(path).map(PathBuf::from)));
        all.findings.extend(found.unreadable.iter().map(|(folder, reason)| {
            let error = Diagnostic::error("unreadable", format!("cannot list a folder: {reason}"));
            Finding::from(error.in_file(&reader.label(folder)))
        }));
        all.findings.extend(found.misnamed.iter().map(|file| {
            let message = "dcc-mcp-core reads only a file that is named SKILL.md, in that case";
            let warning = Diagnostic::warning("misnamed-skill", message);
            Finding::from(warning.in_file(&reader.label(file)).help("rename it, if it is a skill"))
        }));
    }

    let (mut outlines, mut by_project) = (Vec::new(), Vec::new());
    let mut spoken_for = HashSet::new();
    for root in &roots {
        let (mut checked, ignored) = project::check(root, request.standard, &reader);
        let asked: Vec<_> = request.paths.iter().chain(skills.keys()).collect();
        checked.findings.retain(|finding| {
            let file = request.base.join(finding.file());
            file.parent() == Some(root) || asked.iter().any(|path| file.starts_with(path))
        });
        spoken_for.extend(checked.findings.iter().map(Finding::line_and_severity));
        all.findings.append(&mut checked.findings);
        all.sources.append(&mut checked.sources);
        all.declarations.extend(checked.declarations);
        by_project.push((root, ignored));
    }
    for (checked, outline) in skills.into_values() {
        // A declared SKILL.md is read twice, as a manifest and as core reads it.
        let is_news = |finding: &Finding| !spoken_for.contains(&finding.line_and_severity());
        all.findings.extend(checked.findings.into_iter().filter(is_news));
        all.sources.extend(checked.sources);
        outlines.push(outline);
    }
    all.findings.extend(together::check(&outlines, &Vec::from_iter(neighbours.into_values())));

    let mut stamped = foldhash::HashMap::default();
    let mut is_generated = |finding: &Finding| {
        finding.diagnostic.span().is_some_and(|Span { source, .. }| {
            *stamped.entry(Arc::as_ptr(source)).or_insert_with(|| stamp::is_on(&source.text))
        })
    };
    // It is how tools.yaml says `nullable` and `one_of`, so the manifest has no other way to.
    all.findings
        .retain(|it| !(it.diagnostic.message.ends_with(schema::TYPE_LIST) && is_generated(it)));
    all.findings.iter_mut().for_each(|finding| finding.move_to(&all.declarations));
    let mut findings = silence::apply(all.findings, &all.sources);
    findings.retain_mut(|finding| {
        let (rule, file) = (finding.diagnostic.rule, || request.base.join(finding.file()));
        let project = by_project.iter().rfind(|(root, _)| file().starts_with(root));
        let mut ignored = request.ignored.iter().chain(project.into_iter().flat_map(|it| &it.1));
        // Whatever is worth a warning in a generated file is the manifest's to say.
        let is_generated = is_generated(finding);
        if is_generated {
            finding.edits.clear();
        }
        !ignored.any(|id| id == rule) && (finding.diagnostic.is_error() || !is_generated)
    });
    finding::sort(&mut findings);
    let tools = outlines.iter().map(|outline| outline.tools.len()).sum();
    // Freeing every script's tree takes a while, and as much stack as walking it.
    drop(std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(reader)));
    Report { findings, projects: roots.len(), skills: outlines.len(), tools }
}

fn check_skill(reader: &Reader, folder: &Path) -> (Checked, Outline) {
    let mut skill = reader.skill(folder);
    let mut faults = std::mem::take(&mut skill.faults);
    frontmatter::check(&skill, &mut faults);
    tools::check_groups(&skill, &mut faults);
    let mut sources = scripts::check(reader, &skill, &mut faults);
    sources.extend(skill.sources.iter().cloned());
    sources.retain(|source| silence::is_in(source));
    let mut findings: Vec<_> = faults
        .into_iter()
        .map(|fault| {
            let tool = fault.diagnostic.span().and_then(|span| skill.tool_at(span));
            let tool = tool.or_else(|| only_user(reader, &skill, &fault.diagnostic));
            Finding::in_skill(fault, &skill, tool)
        })
        .collect();
    let mut names = tools::Names::default();
    for tool in &skill.tools {
        let mut faults = Vec::new();
        tools::check(&skill, tool, &mut names, &mut faults);
        schema::check(tool, &mut faults);
        calls::check(reader, &skill, tool, &mut faults);
        findings.extend(faults.into_iter().map(|it| Finding::in_skill(it, &skill, Some(tool))));
    }
    reader.forget();
    (Checked { findings, sources, ..Checked::default() }, Outline::of(&skill))
}

/// The tool whose script a diagnostic is in, if no other shares that script.
fn only_user<'a>(reader: &Reader, skill: &'a Skill, diagnostic: &Diagnostic) -> Option<&'a Tool> {
    let file = diagnostic.file.as_deref()?;
    let is_file = |script: &PathBuf| reader.label(script) == file;
    let mut users = skill.tools.iter().filter(|tool| tool.script.as_ref().is_some_and(is_file));
    users.next().filter(|_| users.next().is_none())
}

/// What lies in the same folders as these skills, which may name the tools of their neighbours.
fn neighbours<'a>(skills: impl Iterator<Item = &'a PathBuf>) -> impl Iterator<Item = PathBuf> {
    let parents: BTreeSet<_> = skills.filter_map(|folder| folder.parent()).collect();
    let entries = parents.into_iter().filter_map(|parent| parent.read_dir().ok()).flatten();
    entries.flatten().map(|entry| entry.path())
}

/// The threads take turns to search for the next folder, so that none waits for the whole search.
fn in_parallel<T: Send>(
    folders: impl Iterator<Item = PathBuf> + Send,
    work: impl Fn(&Path) -> T + Sync,
) -> BTreeMap<PathBuf, T> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.min(folders.size_hint().1.unwrap_or(MAX_THREADS));
    let folders = Mutex::new(folders.fuse());
    let next = || folders.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || Vec::from_iter(std::iter::from_fn(next).map(|it| (work(&it), it)));
    let done = std::thread::scope(|scope| {
        let start =
            |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, drain);
        let workers: Vec<_> = (0..threads).flat_map(start).collect();
        let joined = workers.into_iter().map(|worker| worker.join());
        let done =
            joined.flat_map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        done.collect::<Vec<_>>()
    });
    // Anything is left only if the system gave no thread.
    done.into_iter().chain(drain()).map(|(result, folder)| (folder, result)).collect()
}
