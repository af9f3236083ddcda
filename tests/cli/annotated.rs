//! `#[dcc_operation]` and `include_operations!`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use dcc_contract::Contract;
use dcc_ops::{
    Call, Error, ErrorCode, Registry, SceneStats, Value, dcc_operation, json, operations,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::support::Project;

dcc_ops::include_operations!("fixtures/sample/ops/awkward.yaml");

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Axis {
    X,
    Y,
    Z,
}

/// One placed copy.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Prop {
    #[schemars(length(min = 1))]
    name: String,
    location: [f64; 3],
    /// Its parent's name.
    parent: Option<String>,
    #[serde(default)]
    hidden: bool,
}

#[derive(Serialize, JsonSchema)]
struct Scattered {
    count: i64,
    props: Vec<Prop>,
    stats: Option<SceneStats>,
}

/// Scatter copies of an object.
///
/// # Errors
/// Never.
#[dcc_operation(key = "props.scatter", effect = "scene", idempotent, timeout_secs = 5)]
#[allow(clippy::too_many_arguments)]
fn scatter(
    /// Name of the object to copy.
    #[param(min_length = 1, pattern = "^[A-Z]")]
    _source: &str,
    #[param(default = 10, minimum = 1, maximum = 1000)] count: i64,
    #[param(default = 10.0, exclusiveMinimum = 0)] _size: f64,
    #[param(default = Axis::Z)] _up_axis: Axis,
    _seed: Option<u64>,
    #[param(max_items = 4)] beside: Vec<Prop>,
    _weights: BTreeMap<String, f32>,
    _maps: Option<Vec<PathBuf>>,
    #[param(default = "a", enum = ["a", "b"])] r#type: String,
    #[param(rename = "self")] _this: Value,
) -> Scattered {
    Scattered { count: count + r#type.len() as i64, props: beside, stats: None }
}

const SCATTER: &str = "
name: props
description: Props.
hosts: [rust]
types:
  Placed:
    description: One placed copy.
    fields:
      name: {type: string, minLength: 1}
      location: vec3
      parent: {type: string, optional: true, description: Its parent's name.}
      hidden: {type: boolean, default: false}
operations:
  scatter:
    description: Scatter copies of an object.
    effect: scene
    idempotent: true
    timeout_secs: 5
    params:
      source: {type: string, minLength: 1, pattern: '^[A-Z]', description: Name of the object to copy.}
      count: {type: integer, default: 10, minimum: 1, maximum: 1000}
      size: {type: number, default: 10.0, exclusiveMinimum: 0}
      up_axis: {type: string, enum: [x, y, z], default: z}
      seed: {type: integer, minimum: 0, optional: true}
      beside: {type: list<Placed>, maxItems: 4}
      weights: map<number>
      maps: {type: list<path>, optional: true}
      type: {type: string, enum: [a, b], default: a}
      self: json
    returns:
      count: integer
      props: list<Placed>
      stats: {type: SceneStats, optional: true}
";

fn contract(operations: Vec<dcc_ops::Operation>) -> Contract {
    Registry::new(operations).unwrap().contracts().next().unwrap().clone()
}

#[test]
fn a_function_and_its_yaml_give_the_same_tool() {
    let project = Project::bare();
    project.write("ops/props.yaml", SCATTER);
    project.cli("generate").ok();
    let from_yaml: Value = serde_json::from_str(&project.read("generated/mcp/rust.json")).unwrap();
    assert_eq!(contract(operations![scatter]).tool("rust", false), from_yaml["tools"][0]);
}

#[test]
fn an_annotated_function_stays_callable_as_written() {
    assert_eq!(
        scatter(
            "Crate",
            2,
            1.0,
            Axis::X,
            None,
            vec![],
            BTreeMap::new(),
            None,
            "a".into(),
            json!(1)
        )
        .count,
        3
    );
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Ring {
    radius: f32,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Tagged {
    Point,
    Ring(Ring),
    Box { size: (f64, f64) },
}

#[derive(Serialize, Deserialize, JsonSchema)]
enum External {
    /// Nothing at all.
    Empty,
    Pair(u8, String),
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Tree<T> {
    value: T,
    next: Option<Box<Tree<T>>>,
    #[serde(flatten)]
    shape: Tagged,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct EchoParams {
    tree: Tree<External>,
    frames: BTreeMap<u32, Vec<Option<Axis>>>,
}

/// Give back what came.
#[dcc_operation(key = "shapes.echo", effect = "read")]
fn echo(all: EchoParams) -> EchoParams {
    all
}

#[test]
fn nested_structs_enums_and_maps_make_the_round_trip() {
    let registry = Registry::new(operations![echo]).unwrap();
    let last = json!({"value": "Empty", "kind": "box", "size": [1.0, 2.0]});
    let all = json!({"tree": {"value": {"Pair": [1, "a"]}, "next": last, "kind": "ring", "radius": 0.1}, "frames": {"7": ["x", null]}});
    assert_eq!(registry.call("shapes.echo", json!({"all": all}), &Call::new()).unwrap(), all);
    for (place, wrong) in [
        ("/tree/kind", json!("cone")),
        ("/tree/value/Pair/0", json!(256)),
        ("/tree/value/Pair/1", json!(2)),
        ("/frames/7/0", json!("w")),
    ] {
        let mut all = all.clone();
        *all.pointer_mut(place).unwrap() = wrong;
        assert_eq!(
            registry.call("shapes.echo", json!({"all": all}), &Call::new()).unwrap_err().code(),
            ErrorCode::InvalidParams,
            "{place}"
        );
    }
    let contract = contract(operations![echo]);
    for schema in [contract.input_schema(), contract.output_schema()] {
        crate::schemas::assert_portable(&schema.into());
    }
}

/// Say where a file is.
#[dcc_operation(key = "paths.resolve", effect = "read")]
fn resolve(#[param(default = "a.fbx")] file: &Path) -> Result<Value, Error> {
    Ok(json!({"file": file}))
}

#[test]
fn a_path_arrives_absolute() {
    let result =
        Registry::new(operations![resolve]).unwrap().call("paths.resolve", json!({}), &Call::new());
    assert_eq!(result.unwrap()["file"], json!(std::env::current_dir().unwrap().join("a.fbx")));
}

type Folder = PathBuf;

#[derive(Deserialize, Serialize, JsonSchema)]
struct Bake {
    label: String,
    target: PathBuf,
    later: Vec<Bake>,
    source: Option<Source>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "kind")]
enum Source {
    File { file: PathBuf },
    Object { object: String },
}

/// Give a job back, with the folder as its source's name.
#[dcc_operation(key = "maps.echo", effect = "read")]
fn echo_job(folder: Folder, job: Bake) -> Bake {
    Bake { source: Some(Source::Object { object: folder.display().to_string() }), ..job }
}

#[test]
fn a_path_is_one_behind_an_alias_and_inside_a_type() {
    let job = |target: &Path, later: Value, source: Value| json!({"label": "l", "target": target, "later": later, "source": source});
    let given = |at: &Path| job(at, json!([]), json!({"kind": "File", "file": at}));
    let (short, long) = (Path::new("a"), std::env::current_dir().unwrap().join("a"));
    let params = json!({"folder": short, "job": job(short, json!([given(short)]), Value::Null)});
    let result =
        Registry::new(operations![echo_job]).unwrap().call("maps.echo", params, &Call::new());
    let source = json!({"kind": "Object", "object": long});
    assert_eq!(result.unwrap(), job(&long, json!([given(&long)]), source));
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
struct Kebab {
    two_words: bool,
}

/// Has a type that no manifest could.
#[dcc_operation(key = "bad.names", effect = "read")]
fn bad_names(given: Kebab) -> Kebab {
    given
}

#[test]
fn a_fault_that_only_the_schema_shows_is_refused_by_the_registry() {
    let error = Registry::new(operations![bad_names]).unwrap_err().to_string();
    assert!(
        error.starts_with("bad.names cannot be declared: `two-words` cannot be a field's name"),
        "{error}"
    );
}

#[test]
fn an_included_manifest_has_the_generated_modules_contracts() {
    use dcc_skills_tests::generated;
    struct Nothing;
    impl awkward::RustAwkward for Nothing {}
    impl generated::awkward::RustAwkward for Nothing {}
    assert_eq!(
        contract(awkward::rust_operations(Nothing)),
        contract(generated::awkward::rust_operations(Nothing))
    );
    assert_eq!(
        json!(awkward::WalkParams::default()),
        json!(generated::awkward::WalkParams::default())
    );
}

#[derive(Serialize, Deserialize, JsonSchema)]
enum Formula {
    Number(Option<u32>),
    Sum { left: Box<Formula>, right: Box<Formula> },
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Nulls {
    #[serde(default = "five")]
    limit: Option<u32>,
    anything: Value,
    formula: Formula,
    #[serde(flatten)]
    shape: Option<Tagged>,
}

fn five() -> Option<u32> {
    Some(5)
}

type Fallible<T> = Result<T, String>;
const REASON: &str = "the disk is full";

/// Give back what came, or refuse.
#[dcc_operation(key = "shapes.nulls", effect = "read")]
fn nulls(given: Option<Nulls>, #[param(default = REASON)] reason: &str) -> Fallible<Nulls> {
    given.ok_or(reason.into())
}

#[test]
fn null_stays_a_value_where_rust_tells_it_from_absence_and_an_aliased_error_is_an_error() {
    let registry = Registry::new(operations![nulls]).unwrap();
    let formula = json!({"Sum": {"left": {"Number": null}, "right": {"Number": 1}}});
    let given = json!({"limit": null, "anything": null, "formula": formula, "kind": "point"});
    assert_eq!(registry.call("shapes.nulls", json!({"given": given}), &Call::new()), Ok(given));
    assert_eq!(registry.call("shapes.nulls", json!({}), &Call::new()), Err(Error::failed(REASON)));
}
