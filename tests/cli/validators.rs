//! Rust's validator against Python's, and against a standard one, on seeded schemas and values.

use dcc_contract::{Conform, Contract, Paths};
use dcc_manifest::diagnostic::Diagnostics;
use dcc_manifest::lower::Standard;
use dcc_manifest::model::crates::Crates;
use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::support::{Project, here, python, run_with};

const OPERATIONS: usize = 300;
const VALUES_EACH: usize = 60;
const PATTERNS: [&str; 8] = [
    r"^a+$",
    r"^\d{1,2}$",
    r"\w\s\w",
    r"^(?!ab)[^\x00-\x1f]+$",
    r"^.$",
    r"^[a\-$]*\$?$",
    r"(?:b|é)$",
    r"^\S+?\W",
];
const TEXTS: [&str; 26] = [
    "",
    "a",
    "aa",
    "a\n",
    "ab",
    "b",
    "é",
    "12",
    "١٢",
    "a b",
    "a\u{a0}b",
    "😀",
    "\r",
    "a-$",
    "/a",
    r"C:\a",
    r"a\b",
    "//a",
    "~",
    "~/a",
    "~a",
    "~a/b",
    "res://a",
    "a:b",
    "x",
    "123e4567-E89B-12d3-a456-426614174000",
];

fn pick<T: Clone>(rng: &mut Rng, from: &[T]) -> T {
    from[rng.usize(..from.len())].clone()
}

fn maybe(rng: &mut Rng, mut base: Value, extras: Value) -> Value {
    for (key, value) in extras.as_object().unwrap() {
        if rng.usize(..3) == 0 {
            base[key] = value.clone();
        }
    }
    base
}

fn field(rng: &mut Rng, depth: usize) -> Value {
    let (low, high) =
        (pick(rng, &["minimum", "exclusiveMinimum"]), pick(rng, &["maximum", "exclusiveMaximum"]));
    let (base, extras) = match rng.usize(..if depth < 2 { 13 } else { 9 }) {
        0 => (
            json!({"type": "string"}),
            json!({"minLength": 1, "maxLength": rng.usize(1..4), "pattern": pick(rng, &PATTERNS)}),
        ),
        1 => (
            json!({"type": "integer"}),
            json!({low: rng.i64(-1..2), high: pick(rng, &[json!(3), json!(2.5), json!(1i64 << 53)]), "multipleOf": 2}),
        ),
        2 => (
            json!({"type": "number"}),
            json!({low: pick(rng, &[0.0, 0.1, -1.0]), high: 2, "multipleOf": pick(rng, &[0.1, 0.5, 1.0])}),
        ),
        3 => (
            json!({"type": pick(rng, &["boolean", "path", "vec2", "color", "SceneStats", "Tree"])}),
            json!({}),
        ),
        4 => (
            pick(
                rng,
                &[
                    json!({"enum": ["a", "b"]}),
                    json!({"type": "number", "enum": [1, 2.5]}),
                    json!({"type": "json", "const": 1}),
                ],
            ),
            json!({}),
        ),
        5 => (json!({"type": "string", "pattern": pick(rng, &PATTERNS)}), json!({})),
        6 => (
            json!({"type": pick(rng, &["Small", "string"])}),
            json!({"schema": rule(rng, 1, &PATTERNS)}),
        ),
        7 => (json!({"type": "json", "schema": rule(rng, 0, &PATTERNS)}), json!({})),
        8 => (
            pick(
                rng,
                &[
                    json!({"type": "string", "format": "uuid"}),
                    json!({"one_of": ["Small", "string", "list<boolean>"]}),
                ],
            ),
            json!({}),
        ),
        9 | 10 => (
            json!({"type": "list", "items": field(rng, depth + 1)}),
            json!({"minItems": 1, "maxItems": 2, "uniqueItems": true}),
        ),
        11 => (
            json!({"type": "map", "items": field(rng, depth + 1)}),
            json!({"minProperties": 1, "maxProperties": 1}),
        ),
        _ => {
            let a = field(rng, depth + 1);
            let fields = json!({"a": maybe(rng, a, json!({"optional": true})), "b": {"type": "integer", "default": 1}});
            (
                json!({"fields": fields}),
                json!({"additional_fields": true, "schema": rule(rng, 1, &PATTERNS)}),
            )
        }
    };
    let field = maybe(rng, base, extras);
    maybe(rng, field, json!({"nullable": true}))
}

/// Plain JSON Schema, as it may stand under `schema`.
fn rule(rng: &mut Rng, depth: usize, patterns: &[&str]) -> Value {
    let kind = rng.usize(..if depth < 2 { 17 } else { 8 });
    let (pattern, json_type) = (
        pick(rng, patterns),
        pick(rng, &["string", "integer", "number", "array", "object", "boolean"]),
    );
    let mut inner = || rule(rng, depth + 1, patterns);
    match kind {
        0 => json!({"type": json_type}),
        1 => json!({"type": [json_type, "null"]}),
        2 => json!({"minimum": 1, "exclusiveMaximum": 3}),
        3 => json!({"required": ["a"], "maxProperties": 1}),
        4 => json!({"enum": [1, "a", [1], {"a": 1}, false]}),
        5 => json!({"pattern": pattern, "minLength": 1}),
        6 => json!({"dependentRequired": {"b": ["a"]}}),
        7 => json!({"uniqueItems": true, "minItems": 1}),
        8 => json!({"oneOf": [inner(), inner()]}),
        9 => json!({"anyOf": [inner(), inner()]}),
        10 => json!({"allOf": [inner(), inner()]}),
        11 => json!({"not": inner()}),
        12 => json!({"if": inner(), "then": inner(), "else": inner()}),
        13 => json!({"properties": {"a": inner()}, "additionalProperties": false}),
        14 => json!({"properties": {"a": true, "b": false}, "additionalProperties": inner()}),
        15 => json!({"propertyNames": {"const": "a"}}),
        _ => json!({"items": inner()}),
    }
}

/// Mostly of the kind that the schema wants, so that its constraints get to decide.
fn value(rng: &mut Rng, schema: &Value, depth: usize) -> Value {
    let wanted = schema["type"].as_str().filter(|_| rng.usize(..6) > 0);
    let kinds = ["string", "number", "number", "boolean", "null", "array", "object"];
    match wanted.unwrap_or_else(|| pick(rng, &kinds[..if depth < 3 { 7 } else { 5 }])) {
        "string" => pick(rng, &TEXTS).into(),
        "integer" | "number" if rng.usize(..8) == 0 => pick(
            rng,
            &[
                json!(i64::MAX),
                json!(i64::MIN),
                json!(u64::MAX),
                json!((1i64 << 53) + 1),
                json!(1e18),
                json!(1e308),
                json!(-0.0),
            ],
        ),
        "integer" | "number" => pick(
            rng,
            &[
                json!(0),
                json!(1),
                json!(1.0),
                json!(2),
                json!(3),
                json!(-1),
                json!(0.3),
                json!(0.1),
                json!(2.5),
            ],
        ),
        "boolean" => rng.bool().into(),
        "array" => (0..rng.usize(..4)).map(|_| value(rng, &schema["items"], depth + 1)).collect(),
        "object" => {
            let declared = schema["properties"].as_object().cloned();
            let names = declared.unwrap_or_else(|| {
                ["a", "b"]
                    .map(|name| (name.into(), schema["additionalProperties"].clone()))
                    .into_iter()
                    .collect()
            });
            let mut fields = Map::new();
            for (name, field) in &names {
                if rng.usize(..4) > 0 {
                    fields.insert(name.clone(), value(rng, field, depth + 1));
                }
            }
            fields.extend((rng.usize(..8) == 0).then(|| ("c".into(), Value::Null)));
            fields.into()
        }
        _ => Value::Null,
    }
}

/// One operation for each field, whose only parameter it is.
fn declare(fields: Vec<Value>) -> (Project, Vec<Contract>) {
    let operation = |(at, field)| {
        (
            format!("op{at}"),
            json!({"description": "Seeded.", "effect": "read", "params": {"x": field}}),
        )
    };
    let types = json!({"Small": {"type": "integer", "maximum": 2}, "Tree": {"fields": {"a": {"type": "list<Tree>", "default": []}}}});
    let operations: Value = fields.into_iter().enumerate().map(operation).collect();
    let project = Project::bare();
    project.write("ops/a.yaml", json!({"name": "a", "description": "Seeded.", "hosts": ["maya"], "types": types, "operations": operations}).to_string());
    project.cli("generate").ok();
    let mut model = dcc_manifest::model::Project::load(
        &project.root,
        &Standard::default(),
        Crates::Stored,
        &mut Diagnostics::default(),
    )
    .unwrap();
    (
        project,
        model
            .manifests
            .remove(0)
            .operations
            .into_iter()
            .map(|operation| operation.contract)
            .collect(),
    )
}

#[test]
fn rust_and_python_give_the_same_verdicts_and_the_same_values() {
    let mut rng = Rng::with_seed(2);
    let (project, contracts) = declare((0..OPERATIONS).map(|_| field(&mut rng, 0)).collect());
    let mut cases = Vec::new();
    for (at, contract) in contracts.iter().enumerate() {
        let schema = Value::from(contract.input_schema());
        crate::schemas::assert_portable(&schema);
        let portable = jsonschema::validator_for(&schema).unwrap();
        for _ in 0..VALUES_EACH {
            let params = json!({"x": value(&mut rng, &schema["properties"]["x"], 0)});
            let verdict = Conform::new(&contract.types, Paths::Under(&project.root))
                .check(&contract.params, &params)
                .ok();
            // The standard validator has its own reading of `\d` and of `.`.
            if let Some(conformed) =
                verdict.as_ref().filter(|_| !schema.to_string().contains("pattern"))
            {
                assert!(portable.is_valid(conformed), "the portable {schema} refuses {conformed}");
            }
            cases.push(json!({"operation": format!("op{at}"), "params": params, "rust": verdict}));
        }
    }
    let accepted = cases.iter().filter(|case| !case["rust"].is_null()).count();
    assert!(
        (cases.len() / 4..cases.len() * 3 / 4).contains(&accepted),
        "{accepted} of {} is too one-sided",
        cases.len()
    );

    let mut command = project.command(python());
    command
        .arg(here("cli/scripts/compare_verdicts.py"))
        .env("PYTHONPATH", project.path("skills/maya-a/scripts"));
    run_with(&mut command, &json!(cases).to_string())
        .ok()
        .says(&format!("{} agree", OPERATIONS * VALUES_EACH));
}

#[test]
fn keywords_under_schema_mean_what_json_schema_says() {
    let mut rng = Rng::with_seed(3);
    let rules: Vec<_> = (0..OPERATIONS).map(|_| rule(&mut rng, 0, &["^a+$", "(?:b|é)$"])).collect();
    let (_project, contracts) = declare(
        rules
            .iter()
            .map(|rule| json!({"type": "list", "items": {"type": "json", "schema": rule}}))
            .collect(),
    );
    for (rule, contract) in rules.iter().zip(&contracts) {
        let standard = jsonschema::validator_for(rule).unwrap();
        // Our integers end at 64 bits, and JSON Schema's do not.
        let is_small =
            |value: &Value| !["e+", "1844674"].iter().any(|mark| value.to_string().contains(mark));
        for value in (0..VALUES_EACH).map(|_| value(&mut rng, &Value::Null, 0)).filter(is_small) {
            let ours = Conform::new(&contract.types, Paths::Keep)
                .check(&contract.params, &json!({"x": [value]}));
            assert_eq!(ours.is_ok(), standard.is_valid(&value), "{rule} on {value}");
        }
    }
}
