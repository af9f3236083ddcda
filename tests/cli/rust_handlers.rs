//! Generated Rust, called by key with JSON.

use dcc_ops::{Call, Context, Error, ErrorCode, Policy, Registry, json};
use dcc_skills_tests::generated::{awkward, props};

struct Handlers;

impl props::RustProps for Handlers {
    fn estimate_budget(
        &self,
        params: props::EstimateBudgetParams,
        _: &Context,
    ) -> Result<props::EstimateBudgetResult, Error> {
        Ok(props::EstimateBudgetResult::new(params.triangles_each * params.count))
    }
}

impl props::BlenderProps for Handlers {}

impl awkward::RustAwkward for Handlers {
    fn match_(
        &self,
        params: awkward::MatchParams,
        _: &Context,
    ) -> Result<awkward::MatchResult, Error> {
        assert_eq!(params.class, awkward::Axis::No);
        let mut result = awkward::MatchResult::new(params.type_, params.from, params.self_);
        result.message = params.message;
        Ok(result)
    }

    fn walk(&self, params: awkward::WalkParams, _: &Context) -> Result<awkward::Node, Error> {
        let mut node = params.root;
        node.weight = match &params.figures[0] {
            awkward::Figure::Square(square) => Some(square.size),
            awkward::Figure::Circle(_) => Some(f64::NAN),
            _ => None,
        };
        Ok(node)
    }
}

#[test]
fn a_handler_is_called_by_key_with_its_defaults_filled() {
    let registry = Registry::new(props::rust_operations(Handlers)).unwrap();
    let call = |key, params| registry.call(key, params, &Call::new());
    assert_eq!(
        call("props.estimate_budget", json!({"triangles_each": 12})),
        Ok(json!({"triangles": 120}))
    );
    let error =
        call("props.estimate_budget", json!({"triangles_each": 12, "count": 0})).unwrap_err();
    assert_eq!(
        error,
        Error::new(
            ErrorCode::InvalidParams,
            "props.estimate_budget: `count` must be at least 1, not 0"
        )
    );
    assert_eq!(call("props.estimate", json!({})).unwrap_err().code(), ErrorCode::UnknownOperation);
}

#[test]
fn a_method_that_is_left_out_answers_not_implemented() {
    let registry = Registry::new(props::blender_operations(Handlers))
        .unwrap()
        .with_policy(Policy::default().allow_mutation());
    let error = registry
        .call("props.scatter", json!({"source": "Crate"}), &Call::new().approved())
        .unwrap_err();
    assert_eq!(error.code(), ErrorCode::NotImplemented);
}

#[test]
fn keywords_keep_their_wire_names() {
    let registry = Registry::new(awkward::rust_operations(Handlers)).unwrap();
    let given = json!({"type": "t", "from": "f", "self": 4, "message": "m"});
    assert_eq!(registry.call("awkward.match", given.clone(), &Call::new()), Ok(given));
}

#[test]
fn a_union_arrives_as_its_own_variant_and_nan_is_no_null() {
    let registry = Registry::new(awkward::rust_operations(Handlers)).unwrap();
    let walk = |params| registry.call("awkward.walk", params, &Call::new());
    assert_eq!(walk(json!({})), Ok(json!({"name": "Root", "children": [], "weight": 2.0})));
    assert_eq!(
        walk(json!({"figures": [{"kind": "circle", "size": 1}]})).unwrap_err().code(),
        ErrorCode::InvalidResult
    );
}

#[test]
fn constructors_fill_the_declared_defaults() {
    let scatter = serde_json::to_value(props::ScatterParams::new("Crate")).unwrap();
    assert_eq!(scatter, json!({"source": "Crate", "count": 10, "size": 10.0, "up_axis": "z"}));
    assert_eq!(awkward::WalkParams::default().root, awkward::Node::new("Root".into()));
    assert_eq!(awkward::ListParams::new(Default::default(), None).at, [0.0, -1.0, 2.5]);
}

#[test]
fn forms_that_differ_only_in_their_bounds_are_told_apart() {
    use awkward::{Sum, Sum3};
    let sum: Sum = serde_json::from_value(json!({"left": 9, "right": 10})).unwrap();
    assert_eq!(sum, Sum::Sum3(Sum3::new(Box::new(Sum::Integer(9)), Box::new(Sum::Integer2(10)))));
}
