//! The answer to a request for a picture, in dcc-mcp-core's wire form.

use base64::Engine;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorCode};

/// What a picture is of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Target {
    /// The application's whole window.
    DccWindow,
    /// The viewport that the artist is using.
    #[default]
    ActiveViewport,
    /// The main view of the scene.
    SceneViewer,
    /// x, y, width and height, inside the frame.
    Crop([u32; 4]),
}

/// How a picture is handed over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReturnMode {
    /// A reference by hash.
    #[default]
    ArtifactOnly,
    /// The image itself.
    Image,
    /// The reference and the image.
    Both,
}

/// An encoded image, and how it was made.
///
/// ```
/// use dcc_ops::capture::{Frame, ReturnMode};
///
/// let frame = Frame::new(b"the bytes of a PNG", [640, 480], "png", "workbench");
/// let first = frame.respond(ReturnMode::Image, None)?;
/// let second = frame.respond(ReturnMode::Image, Some(&first.metadata.sha256))?;
/// assert!(first.image.is_some() && second.image.is_none() && second.unchanged);
/// # Ok::<(), dcc_ops::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    image: &'a [u8],
    dimensions: [u32; 2],
    format: &'a str,
    backend: &'a str,
    target: Target,
}

/// What a capture answers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Capture")]
#[non_exhaustive]
pub struct Response {
    /// What the image is.
    pub metadata: Metadata,
    /// Where the image is stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub artifact: Option<Artifact>,
    /// The image is the one whose hash the caller gave.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchanged: bool,
    /// The image, in Base64.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
}

/// What an image is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Metadata {
    /// Width and height in pixels.
    pub dimensions: [u32; 2],
    /// The size of the encoded image.
    pub bytes: u64,
    /// Its SHA-256 digest, in hexadecimal.
    pub sha256: String,
    /// Such as `png`.
    pub format: String,
    /// What drew it.
    pub backend: String,
    /// `dcc_window`, `active_viewport`, `scene_viewer` or `crop`.
    pub target: String,
    /// x, y, width and height.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crop: Option<[u32; 4]>,
}

/// A reference to a stored image.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Artifact {
    /// `artefact://sha256/` and the digest.
    pub uri: String,
    /// `sha256:` and the digest.
    pub digest: String,
}

pub(crate) const URI_PREFIX: &str = "artefact://sha256/";

impl<'a> Frame<'a> {
    /// A picture of the active viewport. `dimensions` are its width and height.
    pub fn new(image: &'a [u8], dimensions: [u32; 2], format: &'a str, backend: &'a str) -> Self {
        Self { image, dimensions, format, backend, target: Target::default() }
    }

    /// Says that it is a picture of something else.
    #[must_use]
    pub fn target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    /// Describes the image, and holds it inline only where `mode` asks for that and the caller does
    /// not have it already. Nothing is stored: the sidecar serves a reference from the file
    /// `artifacts/<sha256>.<format>` in dcc-skills' data folder, which the caller writes.
    pub fn respond(
        &self,
        mode: ReturnMode,
        unchanged_if_hash: Option<&str>,
    ) -> Result<Response, Error> {
        let (format, backend) =
            (self.format.trim().trim_start_matches('.').to_lowercase(), self.backend.trim());
        if self.dimensions.contains(&0) || format.is_empty() || backend.is_empty() {
            return Err(Error::failed("a capture needs a size, a format and a backend"));
        }
        let (target, crop) = match self.target {
            Target::DccWindow => ("dcc_window", None),
            Target::ActiveViewport => ("active_viewport", None),
            Target::SceneViewer => ("scene_viewer", None),
            Target::Crop(crop) => ("crop", Some(self.inside(crop)?)),
        };
        let sha256 = dcc_contract::sha256(self.image);
        let unchanged =
            unchanged_if_hash.map(digest_in).transpose()?.is_some_and(|theirs| theirs == sha256);
        Ok(Response {
            artifact: (mode != ReturnMode::Image).then(|| Artifact {
                uri: format!("{URI_PREFIX}{sha256}"),
                digest: format!("sha256:{sha256}"),
            }),
            image: (mode != ReturnMode::ArtifactOnly && !unchanged)
                .then(|| base64::prelude::BASE64_STANDARD.encode(self.image)),
            metadata: Metadata {
                dimensions: self.dimensions,
                bytes: self.image.len() as u64,
                sha256,
                format,
                backend: backend.into(),
                target: target.into(),
                crop,
            },
            unchanged,
        })
    }

    fn inside(&self, crop @ [x, y, across, down]: [u32; 4]) -> Result<[u32; 4], Error> {
        let [width, height] = self.dimensions;
        let fits = |start: u32, length: u32, whole: u32| {
            length > 0 && start.checked_add(length).is_some_and(|end| end <= whole)
        };
        if fits(x, across, width) && fits(y, down, height) {
            return Ok(crop);
        }
        Err(Error::new(
            ErrorCode::InvalidParams,
            format_args!("the crop must have an area, inside the {width} by {height} frame"),
        ))
    }
}

pub(crate) fn digest_in(text: &str) -> Result<String, Error> {
    let text = text.trim().to_lowercase();
    match text.strip_prefix("sha256:").unwrap_or(&text) {
        digest if digest.len() == 64 && digest.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
            Ok(digest.into())
        }
        _ => Err(Error::new(
            ErrorCode::InvalidParams,
            "`unchanged_if_hash` must be a SHA-256 digest in hexadecimal",
        )),
    }
}
