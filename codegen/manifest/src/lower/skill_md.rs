//! A SKILL.md that declares its skill under `metadata.dcc-skills`.

use std::rc::Rc;

use dcc_contract::hint::suggest;
use dcc_templates::host::Host;
use serde_json::json;

use super::manifest::{Identity, MAX_SKILL_DESCRIPTION_BYTES, Reader, namespace, one_host, parse};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::{Manifest, Origin};
use crate::names::VERIFIER_OPERATION;
use crate::source::Source;
use crate::syntax::manifest::SkillBlock;
use crate::syntax::{FromYaml, Word, check_keys, manifest as syntax, require};
use crate::yaml::Node;
use crate::{names, paths, yaml};

/// All that dcc-mcp-core and Agent Skills allow at the top.
const TOP_KEYS: [&str; 6] =
    ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
const NESTED_FORM: &str = "write it like this:\nmetadata:\n  dcc-mcp:\n    dcc: blender\n    tools: tools.yaml\n  dcc-skills:\n    verifies: fbx";

impl Reader<'_> {
    /// `None` for a skill that is not declared, whatever state it is in.
    pub fn skill_md(&mut self, path: &str, out: &mut Diagnostics) -> Option<Manifest> {
        let bytes = crate::read::read_limited(&self.root.join(path)).ok()?;
        let length = declaring_frontmatter(&crate::read::decode(&bytes).0)?;
        out.ok(paths::check_inside(self.root, path))?;
        let source = out.ok(Source::from_bytes(path, &bytes))?;
        let top = yaml::parse(&source, length, out)?;
        let flat = check_nesting(&top, out);
        let metadata = top.get("metadata")?;
        let declaration = metadata.entry("dcc-skills")?;
        if !bytes.starts_with(b"---") {
            let warning = Diagnostic::warning(
                "frontmatter-start",
                "dcc-mcp-core cannot load a SKILL.md that does not begin with `---`",
            );
            out.push(warning.in_file(path).help(
                "remove any blank line before it, and save it as UTF-8 without a byte-order mark",
            ));
        }
        let block = SkillBlock::read(&declaration.value, out);
        let header = header(&top, path, out);
        let host = if flat { None } else { self.host_of(&top, metadata, out) };
        let (block, (name, description), host) = (block?, header?, host?);

        let mut files = Vec::new();
        files.extend(block.verifies.as_ref().and_then(|format| verifier(format, &host, path, out)));
        let beside = block
            .operations
            .as_ref()
            .and_then(|typed| self.beside(typed, out))
            .and_then(|path| self.file(&path, out));
        if block.verifies.is_none() && block.operations.is_none() {
            let fix = "add `verifies: fbx`, or `operations: ops.yaml`";
            require(&declaration.value, "verifies", &declaration.key, "a declared skill", fix, out);
        }
        let own_name =
            Word { value: host.strip_from(&name).unwrap_or(&name).into(), span: name.span.clone() };
        let namespace = namespace(
            beside.as_ref().and_then(|file| file.name.as_ref()).unwrap_or(&own_name),
            out,
        )?;
        if let Some(file) = beside {
            self.check_beside(&file, &host, out);
            files.push(file);
        }
        let origin = Origin::SkillMd {
            name: name.value,
            folder: paths::parent(path).into(),
            host: host.clone(),
            verifies: block.verifies.map(|format| format.to_lowercase()),
        };
        let mut manifest = self.lower(
            &files,
            Identity {
                name: namespace,
                description,
                span: name.span,
                hosts: Some(vec![host]),
                origin,
            },
            out,
        );
        // The verifier's operation has no line of its own.
        for operation in
            manifest.operations.iter_mut().filter(|operation| operation.span.source.path == path)
        {
            operation.span = declaration.key.clone();
        }
        Some(manifest)
    }

    fn host_of(&self, top: &Node, metadata: &Node, out: &mut Diagnostics) -> Option<Host> {
        let core = metadata.get("dcc-mcp");
        let mut needs = |key: &str, message: &str| {
            let place = metadata.entry("dcc-mcp").or(top.entry("metadata"))?;
            let found = core.and_then(|core| core.get(key)).filter(|node| !node.is_null());
            if found.is_none() {
                out.push(
                    Diagnostic::error("missing-key", message).at(&place.key, "").help(NESTED_FORM),
                );
            }
            found
        };
        let dcc = needs("dcc", "the skill's host is missing from `metadata.dcc-mcp.dcc`");
        let tools =
            needs("tools", "dcc-mcp-core finds the tools only through `metadata.dcc-mcp.tools`");
        if let Some(tools) = tools.filter(|tools| {
            tools.text().and_then(|path| paths::resolve("", path)).as_deref() != Some("tools.yaml")
        }) {
            out.error(
                "invalid-value",
                &tools.span,
                "the generated tools are in `tools.yaml`",
                "write `tools: tools.yaml`",
            );
        }
        let dcc = Word::read(dcc?, out)?;
        let host = self.config.find_host(&dcc, &dcc.span, out)?;
        if !dcc.eq_ignore_ascii_case(host.core_name()) {
            let warning = Diagnostic::warning(
                "host-spelling",
                format!("dcc-mcp's adapters know this host as `{}`", host.core_name()),
            );
            out.push(warning.at(&dcc.span, "they will not list the skill under this name"));
        }
        Some(host)
    }

    /// The SKILL.md is the user's, so nothing can be carried into it.
    fn check_beside(&self, file: &syntax::Manifest, host: &Host, out: &mut Diagnostics) {
        let hosts = self.config.find_hosts(&file.hosts, out).unwrap_or_default();
        if let Some(given) = file.hosts.as_ref().filter(|_| hosts.iter().any(|other| other != host))
        {
            out.push(one_host(host, &given.span));
        }
        let for_core = file.dcc_mcp.as_ref().and_then(|node| node.entries()).into_iter().flatten();
        let stranded = for_core
            .filter(|(key, entry)| *key != "groups" || entry.value.items().is_none())
            .map(|(_, entry)| entry);
        for entry in stranded.chain(file.node.entry("version")) {
            out.error(
                "misplaced-key",
                &entry.key,
                "this skill's SKILL.md is not generated, so this key cannot reach it",
                "move it under `metadata.dcc-mcp` there",
            );
        }
    }
}

/// The length of the frontmatter, if a line of it has a key that starts with `dcc-skills`.
fn declaring_frontmatter(text: &str) -> Option<usize> {
    let mut lines = text.split_inclusive('\n');
    let is_fence = |line: &str| line.trim_end() == "---";
    let mut length = 0;
    let opening =
        lines.by_ref().inspect(|line| length += line.len()).find(|line| !line.trim().is_empty())?;
    let inside: Vec<_> = lines.take_while(|line| is_fence(opening) && !is_fence(line)).collect();
    let declares = |line: &&str| {
        let mut keys = line
            .split(['{', ','])
            .filter_map(|part| Some(part.split_once(':')?.0.trim_matches([' ', '\t', '"', '\''])));
        keys.any(|key| is_our_key(key) || (key.starts_with("dcc-skills.") && !key.contains(' ')))
    };
    inside
        .iter()
        .any(declares)
        .then(|| length + inside.iter().map(|line| line.len()).sum::<usize>())
}

/// A slip in the key is still meant as a declaration, and is reported.
fn is_our_key(key: &str) -> bool {
    matches!(key.to_lowercase().replace(['-', '_'], "").as_str(), "dccskills" | "dccskill")
}

/// Reports keys that core would refuse or ignore. Returns whether any belongs in the nested form.
fn check_nesting(top: &Node, out: &mut Diagnostics) -> bool {
    let at_top = top.entries().into_iter().flatten().filter(|(key, _)| key.starts_with("dcc"));
    let metadata = top.get("metadata").and_then(Node::entries).into_iter().flatten();
    let flat = metadata.filter(|(key, _)| {
        *key == "dcc"
            || (is_our_key(key) && *key != "dcc-skills")
            || key.starts_with("dcc-mcp.")
            || key.starts_with("dcc-skills.")
    });
    let mut known = TOP_KEYS.to_vec();
    for (key, entry) in at_top.chain(flat) {
        out.push(
            Diagnostic::error("not-nested", format!("`{key}` is not read in this form"))
                .at(&entry.key, "spell and nest it as below")
                .help(NESTED_FORM),
        );
        known.push(key);
    }
    check_keys(top, "a SKILL.md", &known, out);
    known.len() > TOP_KEYS.len()
}

fn header(top: &Node, path: &str, out: &mut Diagnostics) -> Option<(Word, String)> {
    let [name, description] = ["name", "description"].map(|key| {
        require(top, key, &top.span, "a SKILL.md", "add it to the frontmatter", out);
        Word::read(top.get(key).filter(|node| !node.is_null())?, out)
    });
    if let Some(long) = description.as_ref().filter(|text| text.len() > MAX_SKILL_DESCRIPTION_BYTES)
    {
        let message =
            format!("a skill's description is limited to {MAX_SKILL_DESCRIPTION_BYTES} bytes");
        out.error("limit", &long.span, message, "move the detail below the frontmatter");
    }
    let name = name?;
    let folder = paths::file_name(paths::parent(path));
    if !names::is_words(&name, '-') {
        let fix = "use up to 64 lower-case letters, digits and `-`";
        name.refuse_as_name_of("a skill", fix, out);
        return None;
    }
    if name.value != folder && !folder.is_empty() {
        out.error(
            "invalid-name",
            &name.span,
            "a skill's name has to be its folder's",
            format!("the folder is `{folder}`"),
        );
    }
    Some((name, description?.trim().into()))
}

/// The manifest that `verifies` is short for.
fn verifier(
    given: &Word,
    host: &Host,
    path: &str,
    out: &mut Diagnostics,
) -> Option<Rc<syntax::Manifest>> {
    let format = given.to_lowercase();
    if !host.formats.contains(&format.as_str()) {
        let fix = if host.formats.is_empty() {
            "this host has no verifiers".into()
        } else {
            suggest(&format, host.formats.iter().copied())
        };
        out.error(
            "unknown-value",
            &given.span,
            format!("{} cannot verify `{}`", host.title, given.value),
            fix,
        );
        return None;
    }
    let format = format.to_uppercase();
    let manifest = json!({"operations": {VERIFIER_OPERATION: {
        "description": format!("Import a file in {format} format and report what arrived. The open scene is left as it was."),
        "effect": "scene",
        "idempotent": true,
        "timeout_secs": 300,
        "params": {"file_path": {"type": "path", "description": format!("The {format} file to inspect.")}},
        "returns": "SceneStats",
    }}});
    parse(&Source::new(path, manifest.to_string()), out)
}
