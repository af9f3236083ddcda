//! The `files` host: a verifier for each format that needs no application.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use dcc_assets::{Counts, Format};
use dcc_manifest::model::Project;
use dcc_templates::host::{FILES, Host};

use super::Provider;
use crate::{Error, Policy, Registry, SceneStats, Sessions, dcc_operation, operations};

/// Their declarations are checked once, however many files are read.
static VERIFIERS: LazyLock<Result<Registry, Error>> =
    LazyLock::new(|| Registry::new(operations![fbx, obj, gltf, glb, stl, ply, psd]));

/// Verifiers that read a file themselves.
#[derive(Debug)]
pub struct Files;

impl Provider for Files {
    fn host(&self) -> &Host {
        Host::of(FILES)
    }

    fn registry(&self, _: Option<&Project>, _: &Arc<Sessions>) -> Result<Registry, Error> {
        Ok(VERIFIERS.clone()?.with_policy(Policy::from_env()))
    }
}

impl Files {
    /// Counts what a file holds. Its extension names its format.
    pub fn inspect(path: &Path) -> Result<SceneStats, Error> {
        let format = Format::from_path(path).ok_or_else(|| {
            let known = Format::ALL.map(Format::name).join(", ");
            Error::failed(format_args!(
                "cannot tell the format of {}: its extension is none of {known}",
                path.display(),
            ))
        })?;
        let key = format!("{}_verifier.import_and_inspect", format.name());
        let registry = VERIFIERS.as_ref().map_err(Error::clone)?;
        let params = crate::json!({"file_path": path.to_string_lossy()});
        serde_json::from_value(registry.call(&key, params, &crate::Call::new())?)
            .map_err(Error::failed)
    }
}

fn inspect(path: &Path, format: Format) -> Result<SceneStats, Error> {
    let Counts { object_count, vertex_count, has_mesh, extra } =
        dcc_assets::inspect(path, format).map_err(Error::failed)?;
    Ok(SceneStats { object_count, vertex_count, has_mesh, extra })
}

/// Count what an FBX file holds, binary or ASCII.
#[dcc_operation(
    key = "fbx_verifier.import_and_inspect",
    host = "files",
    effect = "read",
    timeout_secs = 300
)]
fn fbx(
    /// The FBX file to inspect.
    file_path: &Path,
) -> Result<SceneStats, Error> {
    inspect(file_path, Format::Fbx)
}

/// Count what an OBJ file holds.
#[dcc_operation(
    key = "obj_verifier.import_and_inspect",
    host = "files",
    effect = "read",
    timeout_secs = 300
)]
fn obj(
    /// The OBJ file to inspect.
    file_path: &Path,
) -> Result<SceneStats, Error> {
    inspect(file_path, Format::Obj)
}

/// Count what a glTF file holds.
#[dcc_operation(
    key = "gltf_verifier.import_and_inspect",
    host = "files",
    effect = "read",
    timeout_secs = 300
)]
fn gltf(
    /// The glTF file to inspect.
    file_path: &Path,
) -> Result<SceneStats, Error> {
    inspect(file_path, Format::Gltf)
}

/// Count what a GLB file holds.
#[dcc_operation(
    key = "glb_verifier.import_and_inspect",
    host = "files",
    effect = "read",
    timeout_secs = 300
)]
fn glb(
    /// The GLB file to inspect.
    file_path: &Path,
) -> Result<SceneStats, Error> {
    inspect(file_path, Format::Glb)
}

/// Count what an STL file holds.
#[dcc_operation(
    key = "stl_verifier.import_and_inspect",
    host = "files",
    effect = "read",
    timeout_secs = 300
)]
fn stl(
    /// The STL file to inspect.
    file_path: &Path,
) -> Result<SceneStats, Error> {
    inspect(file_path, Format::Stl)
}

/// Count what a PLY file holds.
#[dcc_operation(
    key = "ply_verifier.import_and_inspect",
    host = "files",
    effect = "read",
    timeout_secs = 300
)]
fn ply(
    /// The PLY file to inspect.
    file_path: &Path,
) -> Result<SceneStats, Error> {
    inspect(file_path, Format::Ply)
}

/// Count the layers of a PSD file.
#[dcc_operation(
    key = "psd_verifier.import_and_inspect",
    host = "files",
    effect = "read",
    timeout_secs = 300
)]
fn psd(
    /// The PSD file to inspect.
    file_path: &Path,
) -> Result<SceneStats, Error> {
    inspect(file_path, Format::Psd)
}
