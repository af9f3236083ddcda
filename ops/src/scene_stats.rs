use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, ErrorCode};

/// What a scene or a file holds, in dcc-mcp-core's wire form.
///
/// ```
/// use dcc_ops::SceneStats;
///
/// let produced = SceneStats::new(1, 482, true);
/// assert!(produced.matches(&SceneStats::new(1, 480, true), 0.05)?);
/// assert!(!produced.matches(&SceneStats::new(2, 482, true), 0.05)?);
/// # Ok::<(), dcc_ops::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneStats {
    /// Top-level objects, less any root that an importer adds.
    pub object_count: u64,
    /// Distinct positions, summed over each placed mesh.
    pub vertex_count: u64,
    /// Whether there is at least one face.
    pub has_mesh: bool,
    /// How it was counted, and further figures. [`matches`](Self::matches) never reads it.
    #[serde(default)]
    pub extra: Map<String, Value>,
}

impl SceneStats {
    /// With nothing in `extra`.
    pub fn new(object_count: u64, vertex_count: u64, has_mesh: bool) -> Self {
        Self { object_count, vertex_count, has_mesh, extra: Map::new() }
    }

    /// Whether `observed` is what was produced.
    ///
    /// Objects and `has_mesh` have to be equal. Vertices may drift by `vertex_tolerance`, as a
    /// share of the produced count and with the bound included, so zero demands zero.
    ///
    /// # Errors
    /// [`InvalidParams`](ErrorCode::InvalidParams) if the tolerance is negative or NaN.
    pub fn matches(&self, observed: &Self, vertex_tolerance: f64) -> Result<bool, Error> {
        if vertex_tolerance < 0.0 || vertex_tolerance.is_nan() {
            return Err(Error::new(
                ErrorCode::InvalidParams,
                format_args!("the tolerance is {vertex_tolerance}, not zero or more"),
            ));
        }
        let vertices_agree =
            match (self.vertex_count, self.vertex_count.abs_diff(observed.vertex_count)) {
                (0, lost) => lost == 0,
                (produced, lost) => lost as f64 / produced as f64 <= vertex_tolerance,
            };
        Ok(self.object_count == observed.object_count
            && self.has_mesh == observed.has_mesh
            && vertices_agree)
    }
}

impl schemars::JsonSchema for SceneStats {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "SceneStats".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let mut schema = dcc_manifest::lower::schemas::scene_stats();
        schema[dcc_manifest::lift::BUILT_IN_MARK] = "SceneStats".into();
        schema.try_into().unwrap_or_default()
    }
}
