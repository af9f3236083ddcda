//! The `knowledge` host: a project's skills and operation docs, across hosts.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use dcc_codegen::emit;
use dcc_manifest::model::Project;
use dcc_manifest::paths;
use dcc_ops::provider::Provider;
use dcc_ops::{Error, Registry, Sessions, catalog, dcc_operation, operations};
use dcc_templates::host::{Host, KNOWLEDGE};
use schemars::JsonSchema;
use serde::Serialize;

/// Characters. Clients cut a longer result.
const PAGE: usize = 40_000;

static ROOT: OnceLock<Option<PathBuf>> = OnceLock::new();

/// With the project's folder.
pub struct Knowledge(pub Option<PathBuf>);

impl Provider for Knowledge {
    fn host(&self) -> &Host {
        Host::of(KNOWLEDGE)
    }

    fn registry(&self, _: Option<&Project>, _: &Arc<Sessions>) -> Result<Registry, Error> {
        ROOT.get_or_init(|| self.0.clone());
        Registry::new(operations![search, read])
    }

    /// Each call reads the project itself.
    fn follows_project(&self) -> bool {
        false
    }

    fn as_reference(&self) -> Option<&str> {
        Some(
            "Search and read the docs of every application's operations and skills. Nothing here changes anything.",
        )
    }
}

#[derive(Serialize, JsonSchema)]
struct Document {
    /// An operation's key, or a skill's name. The read tool takes it.
    id: String,
    /// `operation` or `skill`.
    kind: &'static str,
    hosts: Vec<String>,
    summary: String,
    #[serde(skip)]
    text: String,
}

#[derive(Serialize, JsonSchema)]
struct Matches {
    /// The best first.
    documents: Vec<Document>,
    /// All that match, beyond the limit too.
    total: usize,
}

/// Find operations and skills by what they do, for every application. No application has to run.
#[dcc_operation(key = "docs.search", effect = "read", host = "knowledge", tool_name = "search")]
fn search(
    /// A few words, such as `export fbx`. Left empty, everything is listed.
    #[param(default = "", max_length = 500)]
    query: String,
    /// Only what this application has, such as `maya`.
    host: Option<String>,
    #[param(default = 10, minimum = 1, maximum = 200)] limit: usize,
) -> Result<Matches, Error> {
    let all = documents(host.as_deref())?;
    let query = query.to_lowercase();
    let words: Vec<_> = query
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(stem)
        .collect();
    // A word counts most in a name and least in the text, and for less the more documents have it.
    let weights = |document: &Document| {
        let parts = [(&document.id, 4.0), (&document.summary, 2.0), (&document.text, 1.0)];
        let parts = parts.map(|(text, weight)| (text.to_lowercase(), weight));
        let weight = |word: &&str| {
            parts.iter().find(|(text, _)| text.contains(word)).map(|(_, weight)| *weight)
        };
        let hosts =
            |word: &&str| document.hosts.iter().any(|host| host.contains(word)).then_some(1.0);
        Vec::from_iter(words.iter().map(|word| weight(word).or(hosts(word)).unwrap_or(0.0)))
    };
    let table: Vec<Vec<f64>> = all.iter().map(weights).collect();
    let having = |at: usize| table.iter().filter(|row| row[at] > 0.0).count().max(1);
    let rarity: Vec<_> =
        (0..words.len()).map(|at| (all.len() as f64 / having(at) as f64).ln_1p()).collect();
    let score = |row: &Vec<f64>| {
        row.iter().zip(&rarity).map(|(weight, rarity)| weight * rarity).sum::<f64>()
    };
    let mut found: Vec<_> = table
        .iter()
        .map(score)
        .zip(all)
        .filter(|(score, _)| *score > 0.0 || words.is_empty())
        .collect();
    found.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    Ok(Matches {
        total: found.len(),
        documents: found.into_iter().take(limit).map(|(_, it)| it).collect(),
    })
}

/// Enough that `meshes` finds `mesh`, and `exporting` finds `export`.
fn stem(word: &str) -> &str {
    let stems = ["ing", "es", "s"].into_iter().filter_map(|ending| word.strip_suffix(ending));
    stems.into_iter().find(|stem| stem.len() > 3).unwrap_or(word)
}

#[derive(Serialize, JsonSchema)]
struct Page {
    hosts: Vec<String>,
    /// Markdown, as it is for the first of `hosts`.
    text: String,
    /// Where the next page starts. Left out on the last.
    next_offset: Option<usize>,
}

/// Give the documentation of an operation or a skill: parameters, result and examples.
#[dcc_operation(key = "docs.read", effect = "read", host = "knowledge", tool_name = "read")]
fn read(
    /// An id that the search tool gave.
    id: String,
    /// The application, where several have it.
    host: Option<String>,
    /// Characters to skip.
    #[param(default = 0)]
    offset: usize,
) -> Result<Page, Error> {
    let all = documents(host.as_deref())?;
    let Some(found) = all.iter().find(|document| document.id == id) else {
        let near =
            dcc_contract::hint::nearest(&id, all.iter().map(|document| document.id.as_str()));
        let hint = near.map_or("search for it".into(), |near| format!("did you mean {near}?"));
        return Err(Error::failed(format_args!("there is no document {id:.80}; {hint}")));
    };
    let mut rest = found.text.chars().skip(offset);
    let text = rest.by_ref().take(PAGE).collect();
    Ok(Page { hosts: found.hosts.clone(), text, next_offset: rest.next().map(|_| offset + PAGE) })
}

/// Read afresh, so that an edit shows at once.
fn documents(host: Option<&str>) -> Result<Vec<Document>, Error> {
    let project = ROOT.get().and_then(Option::as_deref).map(catalog::load).transpose()?;
    let host = host.map(|name| catalog::find_host(name, project.as_ref())).transpose()?;
    let mut by_id = BTreeMap::<String, Document>::new();
    let mut add = |id: &str, kind, its_host: &str, summary: &str, text: &dyn Fn() -> String| {
        if host.as_ref().is_some_and(|host| host.id != its_host) {
            return;
        }
        let summary = summary.split("\n\n").next().unwrap_or_default().into();
        let new = || Document { id: id.into(), kind, hosts: Vec::new(), summary, text: text() };
        let hosts = &mut by_id.entry(id.into()).or_insert_with(new).hosts;
        hosts.extend((!hosts.iter().any(|known| known == its_host)).then(|| its_host.into()));
    };
    let is_kept = |host, key: &str| {
        project.as_ref().is_none_or(|project| project.config.keeps_standard(host, key))
    };
    let own = project.iter().flat_map(Project::skills).map(|skill| (skill, true));
    for (skill, is_own) in own.chain(catalog::project().skills().map(|skill| (skill, false))) {
        for operation in
            skill.operations.iter().filter(|op| is_own || is_kept(skill.host, &op.contract.key))
        {
            let contract = &operation.contract;
            add(&contract.key, "operation", &skill.host.id, &contract.description, &|| {
                emit::operation_page(&skill, operation)
            });
        }
    }
    if let Some(Project { root, config, .. }) = &project {
        for path in paths::files_under(root, &config.paths.skills).into_iter().flatten() {
            let Some(folder) = path.strip_suffix("/SKILL.md") else { continue };
            let text = dcc_manifest::read::text(root, &path)?;
            let head = dcc_lint::handwritten::frontmatter_of(&text);
            let name = folder.rsplit('/').next().unwrap_or(folder);
            let dcc = head["metadata"]["dcc-mcp"]["dcc"].as_str().unwrap_or("python");
            // A hand-written skill's tools are described nowhere else.
            let tools = dcc_manifest::read::text(root, &format!("{folder}/tools.yaml"))
                .ok()
                .filter(|it| !it.starts_with("# Generated by"));
            let whole = || {
                tools.iter().fold(text.clone(), |text, tools| {
                    format!("{text}\n## tools.yaml\n\n````yaml\n{tools}````\n")
                })
            };
            add(
                name,
                "skill",
                config.hosts.find(dcc).map_or(dcc, |host| &host.id),
                head["description"].as_str().unwrap_or_default().trim(),
                &whole,
            );
        }
    }
    Ok(by_id.into_values().collect())
}
