//! Runs each operation's examples in a host that no one else can see.

use anyhow::Result;
use dcc_manifest::model::Project;
use dcc_ops::{Error, ErrorCode};
use dcc_templates::host::Host;
use serde_json::Value;

use super::{Test, Verdict};
use crate::launch::{Author, PrivateHost};

/// `is_required` makes a host that cannot be found an error, and not a reason to skip.
pub(super) fn run(project: &Project, host: &Host, is_required: bool) -> Result<Vec<Test>> {
    let absent = match crate::programs::find(host).err().filter(|_| host.is_application()) {
        Some(error) if is_required => return Err(error),
        other => other.map(|error| error.to_string()),
    };
    let mut private = PrivateHost::new(host)?;
    let (own, mut tests) = (private.operations(Some(project))?, Vec::new());
    for skill in project.skills().filter(|skill| skill.host == host) {
        for operation in &skill.operations {
            let mut report = |test: String, (outcome, detail)| {
                tests.push(Test {
                    skill: skill.name.clone(),
                    key: Some(operation.contract.key.clone()),
                    test,
                    outcome,
                    detail,
                })
            };
            if operation.examples_for(host).next().is_none() {
                report("examples".into(), (Verdict::Skipped, "it has none to run".into()));
            }
            for (at, example) in operation.examples_for(host).enumerate() {
                let name = format!("example_{}", at + 1);
                if let Some(why) = &absent {
                    report(name, (Verdict::Skipped, why.clone()));
                    continue;
                }
                let outcome = private.run(&own, tempfile::tempdir()?.path(), |calls| {
                    calls.steps(Author::Project, &example.given)?;
                    calls.call(Author::Project, &operation.contract.key, example.params.clone())
                })?;
                report(name, verdict(outcome, &example.expect));
            }
        }
    }
    Ok(tests)
}

fn verdict(outcome: Result<Value, Error>, expected: &Value) -> (Verdict, String) {
    match outcome.map(|result| difference(expected, &result, "result")) {
        Ok(None) => (Verdict::Passed, String::new()),
        Ok(Some(difference)) => (Verdict::Failed, difference),
        Err(error) if error.code() == ErrorCode::NotImplemented => {
            (Verdict::Stub, error.to_string())
        }
        Err(error) => (Verdict::Failed, format!("{}: {error}", error.code())),
    }
}

/// Objects may have more fields than are expected. Hosts keep numbers in single precision.
fn difference(expected: &Value, found: &Value, at: &str) -> Option<String> {
    let is_near = |a: f64, b: f64| (a - b).abs() <= 1e-5 * a.abs().max(1.0);
    match (expected, found) {
        (Value::Object(fields), Value::Object(_)) => fields
            .iter()
            .find_map(|(name, field)| difference(field, &found[name], &format!("{at}.{name}"))),
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            items.iter().zip(others).enumerate().find_map(|(index, (item, other))| {
                difference(item, other, &format!("{at}[{index}]"))
            })
        }
        (Value::Number(a), Value::Number(b))
            if b.is_f64() && a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| is_near(a, b)) =>
        {
            None
        }
        _ => (expected != found).then(|| {
            format!("{at} is {:.300}, and the example expects {expected}", found.to_string())
        }),
    }
}
