//! Generates the standard catalog. It lists the files that a host needs, for `include_str!`, and
//! the contracts and tools, so that no sidecar has to read the manifests at its start.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use dcc_contract::digest;
use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::model::Project;
use dcc_manifest::paths;
use serde_json::json;

#[cfg(feature = "sidecar")]
#[expect(dead_code, reason = "only their schemas are needed here")]
#[path = "src/sidecar/arguments.rs"]
mod arguments;
#[cfg(feature = "sidecar")]
#[path = "src/sidecar/built_in.rs"]
mod built_in;

/// Where each file is now, by its path in the catalog.
type Files = BTreeMap<String, PathBuf>;

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("catalog");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let files = found(&root, ["dcc-skills.yaml", "ops"]).into_iter();
    let mut faults = Diagnostics::default();
    let project = Project::load(&root, &Default::default(), Default::default(), &mut faults);
    let errors = faults.into_sorted().into_iter().filter(|fault| fault.is_error());
    errors.for_each(|error| println!("cargo::error={error}"));
    let Some(project) = project else { return Ok(()) };

    let types = Vec::from_iter(project.manifests.iter().map(|it| json!(it.types).to_string()));
    fs::write(out.join("types.rs"), format!("&{types:?}"))?;
    fs::write(out.join("skills.rs"), format!("&[\n{}]", skills(&project)))?;
    #[cfg(feature = "sidecar")]
    fs::write(out.join("built_in.rs"), format!("&{:?}", built_in_tools(&project)))?;
    #[cfg(feature = "catalog")]
    let files = files.chain(scripts(&project, &out)?);
    let files = Vec::from_iter(files);
    let read = |(path, file): &(String, PathBuf)| Ok((path.clone(), fs::read_to_string(file)?));
    let texts = files.iter().map(read).collect::<std::io::Result<Vec<_>>>()?;
    println!("cargo::rustc-env=CATALOG_DIGEST={}", digest(&texts));
    fs::write(out.join("paths.txt"), String::from_iter(files.iter().flat_map(|it| [&it.0, "\n"])))?;
    let each = files.iter().map(|(path, file)| format!("({path:?}, include_str!({file:?})),\n"));
    Ok(fs::write(out.join("catalog.rs"), format!("&[\n{}]", String::from_iter(each)))?)
}

/// Each `catalog::Skill`, as Rust. A host's lie together, so its sidecar reads few pages.
fn skills(Project { manifests, config, .. }: &Project) -> String {
    let each = manifests.iter().enumerate();
    let mut skills = Vec::from_iter(
        each.flat_map(|(at, manifest)| manifest.skills().into_iter().map(move |it| (at, it))),
    );
    skills.sort_by_key(|(_, skill)| &skill.host.id);
    let skills = skills.into_iter().map(|(manifest, skill)| {
        let operations = skill.operations.iter().map(|operation| {
            let is_script = skill.runs_in_host(operation) && operation.workflow.is_none();
            assert!(is_script, "{} has to have a script", operation.contract.key);
            let (contract, prefix) = (&operation.contract, skill.host.tool_prefix());
            format!(
                "Operation {{ name: {:?}, key: {:?}, tool: {:?}, effect: Effect::{:?}, contract: {:?}, listed: {:?} }},\n",
                operation.name,
                contract.key,
                contract.tool_name(&prefix),
                contract.effect,
                json!(contract).to_string(),
                contract.tool(&prefix, skill.host.is_application()).to_string(),
            )
        });
        format!(
            "Skill {{ manifest: {manifest}, host: {:?}, name: {:?}, folder: {:?}, module: {:?}, runtime: {:?}, operations: &[{}] }},\n",
            skill.host.id,
            skill.name,
            skill.folder(config),
            skill.module(),
            skill.runtime(config),
            String::from_iter(operations),
        )
    });
    skills.collect()
}

/// A host's id, a tool's name, and its entry of `tools/list` where a raw operation is on offer.
#[cfg(feature = "sidecar")]
fn built_in_tools(project: &Project) -> Vec<(&str, &str, String)> {
    let hosts = BTreeMap::from_iter(project.skills().map(|it| (&*it.host.id, it.host)));
    let each = hosts.into_iter().flat_map(|(id, host)| {
        built_in::BuiltIn::ALL.map(|tool| {
            let contract = tool.contract(dcc_contract::Effect::Raw);
            (id, tool.name(), tool.tool(&contract, host).to_string())
        })
    });
    each.collect()
}

fn found(root: &Path, parts: [&str; 2]) -> Files {
    parts.iter().for_each(|part| println!("cargo::rerun-if-changed=catalog/{part}"));
    let all = parts.iter().flat_map(|part| paths::files_under(root, part)).flatten();
    all.map(|path| (path.clone(), root.join(path))).collect()
}

/// The bodies, and what is generated for them. An operation that has no body yet gets its stub.
#[cfg(feature = "catalog")]
fn scripts(project: &Project, out: &Path) -> Result<Files, Box<dyn Error>> {
    use dcc_codegen::emit::{self, Owner};

    let mut files = found(&project.root, ["lib", "skills"]);
    for (at, (path, file)) in emit::skills(project).into_iter().enumerate() {
        if file.owner == Owner::Generator || !files.contains_key(&path) {
            let written = out.join(at.to_string());
            fs::write(&written, file.text)?;
            files.insert(path, written);
        }
    }
    files
        .retain(|path, _| [".py", ".gd", ".cs", ".js"].iter().any(|ending| path.ends_with(ending)));
    Ok(files)
}
