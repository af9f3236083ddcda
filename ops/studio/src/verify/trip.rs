//! Takes an asset through one round trip. The hosts and the exported files are kept for the next.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use dcc_manifest::model::Project;
use dcc_manifest::model::round_trip::{Compare, EXPORTS, RoundTrip, format_of};
use dcc_ops::ErrorCode::{ApprovalRequired, Unsupported};
use dcc_ops::catalog::find_host;
use dcc_ops::{Asset, Error, SceneStats};
use dcc_templates::host::{FILES, FORMATS, Host};
use serde_json::{Value, json};

use crate::assets::{self, OF_IMPORTS, OF_SCENE};
use crate::launch::{Author, Calls, PrivateHost};
use crate::project::new;

const RENDER: &str = "view.render";

/// What one end of a round trip saw.
#[derive(Clone)]
pub struct Seen {
    pub stats: SceneStats,
    /// A PNG, in Base64.
    pub picture: Option<String>,
    /// The types of its objects, and `child` if one has a parent.
    pub holds: BTreeSet<String>,
    /// Its objects at every depth, exported or not.
    pub in_scene: u64,
    /// All that it held, if the host can hand that over.
    pub asset: Option<Arc<Asset>>,
    /// The counts are those of `asset`, and not of a project's own verifier.
    pub counts_asset: bool,
}

#[derive(Clone)]
struct Export {
    path: PathBuf,
    produced: Seen,
    file: Option<Arc<Asset>>,
}

type Exported = Result<Export, Error>;

pub struct Ends {
    pub produced: Option<Seen>,
    /// All that the file holds, if `files` reads its format.
    pub file: Option<Arc<Asset>>,
    pub observed: Result<Seen, Error>,
}

impl Ends {
    pub fn failed(error: Error) -> Self {
        Self { produced: None, file: None, observed: Err(error) }
    }
}

pub struct Runner<'a> {
    project: Option<&'a Project>,
    wants_pictures: bool,
    hosts: HashMap<String, PrivateHost>,
    /// By the declaration's name and the format.
    exported: HashMap<(Option<String>, String), Exported>,
    scratch: tempfile::TempDir,
}

impl<'a> Runner<'a> {
    pub fn new(project: Option<&'a Project>, wants_pictures: bool) -> Result<Self> {
        Ok(Self {
            project,
            wants_pictures,
            hosts: HashMap::new(),
            exported: HashMap::new(),
            scratch: tempfile::tempdir()?,
        })
    }

    pub fn run(&mut self, trip: &RoundTrip, progress: impl Fn(&str)) -> Result<Ends> {
        // Before any work, so that a verifier that cannot run costs nothing.
        if trip.verifier.is_application() {
            crate::programs::find(&trip.verifier)?;
        }
        let key = (trip.name.clone(), trip.format.clone());
        if !self.exported.contains_key(&key) {
            progress(&trip.producer.as_ref().map_or("reading the reference".into(), |host| {
                format!("exporting from {}", host.title)
            }));
            let exported = self.produce(trip)?;
            self.exported.insert(key.clone(), exported);
        }
        Ok(match self.exported[&key].clone() {
            Err(error) if [Unsupported, ApprovalRequired].contains(&error.code()) => {
                return Err(error.into());
            }
            Err(error) => Ends::failed(error),
            Ok(Export { path, produced, file }) => {
                progress(&format!("inspecting in {}", trip.verifier.title));
                let observed = self.observe(trip, &trip.verifier, &path)?;
                Ends { produced: Some(produced), file, observed }
            }
        })
    }

    fn root(&self) -> PathBuf {
        self.project.map_or_else(
            || std::env::current_dir().unwrap_or_default(),
            |project| project.root.clone(),
        )
    }

    fn host(&mut self, host: &Host) -> Result<&mut PrivateHost> {
        Ok(match self.hosts.entry(host.id.to_string()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(PrivateHost::new(host)?),
        })
    }

    fn produce(&mut self, trip: &RoundTrip) -> Result<Exported> {
        let (root, project, wants_pictures) = (self.root(), self.project, self.wants_pictures);
        let asset = trip.asset.as_ref().map(|asset| root.join(asset));
        if let Some(missing) = asset.as_ref().filter(|asset| !asset.is_file()) {
            bail!("there is no file {}", missing.display());
        }
        let Some(producer) = &trip.producer else {
            let file = asset.unwrap_or_default();
            let seen = self.observe(trip, &find_host(FILES, None)?, &file)?;
            return Ok(seen.and_then(|seen| with_file(trip, file, seen)));
        };
        let file =
            self.scratch.path().join(format!("asset{}.{}", self.exported.len(), trip.format));
        let host = self.host(producer)?;
        let operations = host.operations(project)?;
        let Some(export) =
            EXPORTS.into_iter().find(|key| operations.has(key) || host.has_standard(key))
        else {
            bail!("{} has no operation that exports: it needs `{}`", producer.title, EXPORTS[0]);
        };
        let first = first_calls(trip, host.has_standard("image.open"));
        if let Some((key, _)) =
            first.iter().find(|(key, _)| !operations.has(key) && !host.has_standard(key))
        {
            bail!(
                "{} has no `{key}` to make this asset with; give it as a list of operations",
                producer.title
            );
        }
        if export == "io.export_fbx" && trip.format != "fbx" {
            bail!("{} can export only `fbx`", producer.title);
        }
        host.run(&operations, &root, |calls| {
            first
                .into_iter()
                .try_for_each(|(key, params)| calls.call(Author::Asset, key, params).map(drop))?;
            let author = if trip.name.is_some() { Author::Project } else { Author::Asset };
            calls.steps(author, &trip.steps)?;
            let is_taken = takes_inventories(trip) && calls.has(OF_SCENE);
            let asset = is_taken.then(|| assets::of_scene(calls)).transpose()?.map(Arc::new);
            let stats = stats(
                calls.call(
                    Author::Project,
                    export,
                    json!({"file_path": file.to_string_lossy()}),
                )?["stats"]
                    .take(),
            )?;
            let (holds, in_scene) = contents(calls)?;
            let picture = wants_pictures.then(|| picture(calls)).flatten();
            with_file(
                trip,
                file,
                Seen { stats, picture, holds, in_scene, asset, counts_asset: true },
            )
        })
    }

    /// By the project's own verifier, or else by one as `dcc-skills new` makes it.
    fn observe(
        &mut self,
        trip: &RoundTrip,
        verifier: &Host,
        file: &Path,
    ) -> Result<Result<Seen, Error>> {
        let (key, root, project, wants_pictures) =
            (trip.verifier_key(), self.root(), self.project, self.wants_pictures);
        let folder = self.scratch.path().join(format!("{}-{}", verifier.id, trip.format));
        let host = self.host(verifier)?;
        let mut operations = host.operations(project)?;
        let is_own = operations.has(&key) && verifier.is_application();
        if !is_own && verifier.is_application() {
            operations =
                host.operations(Some(&new::scratch_verifier(&folder, verifier, &trip.format)?))?;
        }
        host.run(&operations, &root, |calls| {
            let is_taken = takes_inventories(trip) && calls.has(OF_IMPORTS);
            let imported = is_taken.then(|| assets::of_import(calls, file)).transpose();
            let file = json!({"file_path": file.to_string_lossy()});
            // Where the import failed, the verifier's own refusal has the better code.
            let stats = match &imported {
                Ok(Some((_, Some(stats)))) if !is_own => stats.clone(),
                _ => stats(calls.call(Author::Project, &key, file.clone())?)?,
            };
            let asset = imported?.map(|(asset, _)| Arc::new(asset));
            // A verifier leaves nothing behind to look at.
            let picture = (wants_pictures
                && calls.has(RENDER)
                && calls.call(Author::Asset, "io.import_file", file).is_ok())
            .then(|| picture(calls))
            .flatten();
            Ok(Seen {
                stats,
                picture,
                holds: BTreeSet::new(),
                in_scene: 0,
                asset,
                counts_asset: !is_own,
            })
        })
    }
}

/// Without the file's own inventory, no stage has both of its ends.
fn takes_inventories(trip: &RoundTrip) -> bool {
    trip.compare == Compare::All && Host::of(FILES).formats.contains(&&*trip.format)
}

fn with_file(trip: &RoundTrip, path: PathBuf, produced: Seen) -> Exported {
    let file = takes_inventories(trip).then(|| Asset::open(&path).map(Arc::new)).transpose();
    Ok(Export { file: file.map_err(Error::failed)?, path, produced })
}

/// What puts the asset in the producer's empty scene, before any steps.
fn first_calls(trip: &RoundTrip, makes_images: bool) -> Vec<(&'static str, Value)> {
    let is_exported = |asset| format_of(asset).is_some_and(|format| FORMATS.contains(&&*format));
    let layer = |name, kind, parent: Option<&str>| {
        ("image.add_layer", json!({"name": name, "kind": kind, "parent": parent}))
    };
    match (&trip.asset, makes_images) {
        (None, _) if !trip.steps.is_empty() => vec![],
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

/// A host that cannot render has still verified.
fn picture(calls: &Calls) -> Option<String> {
    let rendered = calls
        .call(Author::Project, RENDER, json!({"width": 480, "height": 300, "return_mode": "image"}))
        .ok()?;
    rendered["image"].as_str().map(Into::into)
}
