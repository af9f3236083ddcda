//! The private hosts of one worker, and the calls that a round trip makes in them.

use std::collections::BTreeSet;
use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use dcc_manifest::model::Project;
use dcc_manifest::model::round_trip::{EXPORTS, format_of, verifier_key};
use dcc_ops::{Asset, Error, ErrorCode, Registry, SceneStats};
use dcc_templates::host::{FORMATS, Host};
use serde_json::{Value, json};

use super::Options;
use super::cases::Case;
use crate::assets::{self, OF_IMPORTS, OF_SCENE};
use crate::launch::{Author, Calls, PrivateHost};
use crate::pictures::{self, Shot};
use crate::project::new;

/// What one end of a round trip counted.
#[derive(Clone)]
pub struct Seen {
    pub stats: SceneStats,
    /// The types of its objects, and `child` if one has a parent.
    pub holds: BTreeSet<String>,
    /// Its objects at every depth, exported or not.
    pub in_scene: u64,
    /// What the export says that it could not keep.
    pub dropped: Vec<String>,
    /// A project's own verifier counted it, perhaps after another import than the inventory's.
    pub is_own: bool,
}

impl Seen {
    fn of(stats: SceneStats, is_own: bool) -> Self {
        Self { stats, holds: BTreeSet::new(), in_scene: 0, dropped: Vec::new(), is_own }
    }
}

/// The counts, and the snapshot's file from a host that gives one.
pub type Imported = Result<(Seen, Option<PathBuf>), Error>;

struct Open {
    host: PrivateHost,
    /// The verifier that `operations` was made for, if any.
    key: Option<String>,
    operations: Registry,
    has_own_verifier: bool,
}

pub struct Hosts<'a> {
    project: Option<&'a Project>,
    options: &'a Options,
    root: &'a Path,
    variables: &'a [(&'static str, String)],
    open: HashMap<String, Open>,
    scratch: tempfile::TempDir,
}

impl<'a> Hosts<'a> {
    pub fn new(
        project: Option<&'a Project>,
        options: &'a Options,
        root: &'a Path,
        variables: &'a [(&'static str, String)],
    ) -> Result<Self> {
        Ok(Self {
            project,
            options,
            root,
            variables,
            open: HashMap::new(),
            scratch: tempfile::tempdir()?,
        })
    }

    /// With a format, it has the project's own verifier, or else one as `dcc-skills new` makes it.
    fn get(&mut self, host: &Host, format: Option<&str>) -> Result<&mut Open> {
        let open = match self.open.entry(host.id.to_string()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let mut host = PrivateHost::new(host)?.with(self.variables, self.options.timeout);
                let operations = host.operations(self.project)?;
                new.insert(Open { host, key: None, operations, has_own_verifier: false })
            }
        };
        let key = format.map(verifier_key);
        if open.key != key {
            open.operations = open.host.operations(self.project)?;
            open.has_own_verifier =
                host.is_application() && key.as_ref().is_some_and(|it| open.operations.has(it));
            if let Some(format) = format.filter(|_| host.is_application() && !open.has_own_verifier)
            {
                let folder = self.scratch.path().join(format!("{}-{format}", host.id));
                open.operations =
                    open.host.operations(Some(&new::scratch_verifier(&folder, host, format)?))?;
            }
            open.key = key;
        }
        Ok(open)
    }

    /// Its version and its program. Only the running host knows the first.
    pub fn identity(&mut self, host: &Host) -> Result<String> {
        let version = match self.open.get_mut(&*host.id) {
            Some(open) => open.host.version()?,
            None => self.get(host, None)?.host.version()?,
        };
        let program = crate::programs::find(host)?.0;
        Ok(format!("{} {version} {:?}", host.id, program.canonicalize()?))
    }

    /// Makes the case's asset in its producer, and then does some work there.
    fn with_asset<T: Send>(
        &mut self,
        case: &Case,
        producer: &Host,
        work: impl FnOnce(&Calls) -> Result<T, Error> + Send,
    ) -> Result<Result<T, Error>> {
        let root = self.root;
        let Open { host, operations, .. } = self.get(producer, None)?;
        let first = first_calls(case, host.has_standard("image.open"));
        if let Some((key, _)) =
            first.iter().find(|(key, _)| !operations.has(key) && !host.has_standard(key))
        {
            bail!(
                "{} has no `{key}` to make this asset with; give it as a list of operations",
                producer.title
            );
        }
        let is_reset = first.first().is_none_or(|(key, _)| *key != "scene.open");
        let outcome = host.run_from(is_reset, operations, root, |calls| {
            first
                .into_iter()
                .try_for_each(|(key, params)| calls.call(Author::Asset, key, params).map(drop))?;
            let author = if case.trip.name.is_some() { Author::Project } else { Author::Asset };
            calls.steps(author, &case.trip.steps)?;
            work(calls)
        })?;
        Ok(outcome.map_err(|error| blamed(producer, error)))
    }

    /// Also gives all that the scene holds, if that is wanted and the host can hand it over.
    pub fn export(
        &mut self,
        case: &Case,
        producer: &Host,
        file: &Path,
        wants_inventory: bool,
    ) -> Result<Result<(Seen, Option<Asset>), Error>> {
        let Open { host, operations, .. } = self.get(producer, None)?;
        let Some(export) =
            EXPORTS.into_iter().find(|key| operations.has(key) || host.has_standard(key))
        else {
            bail!("{} has no operation that exports: it needs `{}`", producer.title, EXPORTS[0]);
        };
        if export == "io.export_fbx" && case.trip.format != "fbx" {
            bail!("{} can export only `fbx`", producer.title);
        }
        self.with_asset(case, producer, |calls| {
            let source = (wants_inventory && calls.has(OF_SCENE))
                .then(|| assets::of_scene(calls))
                .transpose()?;
            let mut exported = calls.call(
                Author::Project,
                export,
                json!({"file_path": file.to_string_lossy()}),
            )?;
            let dropped = serde_json::from_value(exported["dropped"].take()).unwrap_or_default();
            let (holds, in_scene) = contents(calls)?;
            Ok((
                Seen {
                    holds,
                    in_scene,
                    dropped,
                    ..Seen::of(stats(exported["stats"].take())?, false)
                },
                source,
            ))
        })
    }

    /// Imports files of one format. With a `folder`, their snapshots go there.
    pub fn import(
        &mut self,
        verifier: &Host,
        format: &str,
        files: &[&Path],
        folder: Option<&Path>,
    ) -> Result<Vec<Imported>> {
        let root = self.root;
        let Open { host, operations, has_own_verifier, .. } = self.get(verifier, Some(format))?;
        let mut imports = vec![Ok(Value::Null); files.len()];
        if let Some(folder) = folder.filter(|_| host.has_standard(OF_IMPORTS)) {
            let mut import = |files: &[&Path], name: String| {
                let params = json!({"files": files, "folder": folder.join(name)});
                host.run(operations, root, |calls| calls.call(Author::Project, OF_IMPORTS, params))
            };
            let together = import(files, "all".into())?;
            for (at, entry) in imports.iter_mut().enumerate() {
                *entry =
                    together.as_ref().map(|it| it["imports"][at].clone()).map_err(Error::clone);
                // One file may have ended the import of them all.
                if files.len() > 1 && !entry.as_ref().is_ok_and(|it| it["snapshot"].is_string()) {
                    *entry =
                        import(&files[at..=at], at.to_string())?.map(|it| it["imports"][0].clone());
                }
            }
        }
        let mut results = Vec::new();
        for (file, import) in files.iter().zip(imports) {
            let params = json!({"file_path": file.to_string_lossy()});
            let counted = match &import {
                Err(error) => Err(error.clone()),
                Ok(it) if it["error"].is_string() => {
                    Err(Error::failed(it["error"].as_str().unwrap_or_default()))
                }
                Ok(it) if it["stats"].is_object() && !*has_own_verifier => Ok(it["stats"].clone()),
                Ok(_) => host.run(operations, root, |calls| {
                    calls.call(Author::Project, &verifier_key(format), params)
                })?,
            };
            let snapshot = import.ok().and_then(|it| it["snapshot"].as_str().map(PathBuf::from));
            let seen =
                counted.and_then(stats).map(|stats| (Seen::of(stats, *has_own_verifier), snapshot));
            results.push(seen.map_err(|error| blamed(verifier, error)));
        }
        Ok(results)
    }

    /// A picture of the case's asset in its producer, or why there is none.
    pub fn draw_source(
        &mut self,
        case: &Case,
        producer: &Host,
        shot: Shot,
    ) -> Result<Result<String, String>> {
        let drawn = self.with_asset(case, producer, |calls| {
            Ok(pictures::draw(calls, producer, &[shot]).remove(0))
        })?;
        Ok(drawn.unwrap_or_else(|error| Err(error.to_string())))
    }

    /// A picture of each shot's file, as a host imports it.
    pub fn draw_files(&mut self, host: &Host, shots: &[Shot]) -> Vec<Result<String, String>> {
        let root = self.root;
        let drawn = self.get(host, None).and_then(|open| {
            open.host.run(&open.operations, root, |calls| Ok(pictures::draw(calls, host, shots)))
        });
        match drawn.and_then(|it| Ok(it?)) {
            Ok(pictures) => pictures,
            Err(error) => vec![Err(format!("{error:#}")); shots.len()],
        }
    }
}

/// Says what an asset did to its host, in place of advice that is meant for an agent.
fn blamed(host: &Host, error: Error) -> Error {
    let deed = match error.code() {
        ErrorCode::Timeout => "hung on it, and was stopped",
        ErrorCode::OutcomeUnknown | ErrorCode::NoSession => "crashed on it",
        _ => return error,
    };
    let message = error.to_string();
    let output = message.find('\n').map_or("", |at| &message[at..]);
    Error::new(error.code(), format_args!("{} {deed}{output}", host.title))
}

/// What puts the asset in the producer's empty scene, before any steps.
fn first_calls(case: &Case, makes_images: bool) -> Vec<(&'static str, Value)> {
    let is_exported = |asset| format_of(asset).is_some_and(|format| FORMATS.contains(&&*format));
    let layer = |name, kind, parent: Option<&str>| {
        ("image.add_layer", json!({"name": name, "kind": kind, "parent": parent}))
    };
    let asset = case.asset.as_deref().map(Path::to_string_lossy);
    match (asset.as_deref(), makes_images) {
        (None, _) if !case.trip.steps.is_empty() => vec![],
        (None, false) => vec![("mesh.create_sphere", json!({}))],
        (None, true) => vec![
            ("image.create", json!({})),
            layer("Colour", "pixels", None),
            layer("Details", "group", None),
            layer("Lines", "pixels", Some("Details")),
            layer("Shade", "pixels", Some("Details")),
        ],
        (Some(asset), false) if is_exported(asset) => {
            vec![("io.import_file", json!({"file_path": asset}))]
        }
        (Some(asset), _) => vec![assets::opening(asset, makes_images)],
    }
}

fn stats(value: Value) -> Result<SceneStats, Error> {
    serde_json::from_value(value).map_err(|error| {
        Error::new(
            dcc_ops::ErrorCode::InvalidResult,
            format_args!("the result is not SceneStats: {error}"),
        )
    })
}

/// The first page is enough, since this only ever explains a mismatch.
fn contents(calls: &Calls) -> Result<(BTreeSet<String>, u64), Error> {
    if !calls.has("scene.list") {
        return Ok(Default::default());
    }
    let listed = calls.call(Author::Project, "scene.list", json!({"limit": 1000}))?;
    let objects = listed["objects"].as_array().into_iter().flatten();
    let kinds = objects
        .flat_map(|object| [object["type"].as_str(), object["parent"].as_str().map(|_| "child")]);
    Ok((kinds.flatten().map(Into::into).collect(), listed["total"].as_u64().unwrap_or_default()))
}
