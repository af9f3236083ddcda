//! The one call path.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dcc_ops::{
    Call, Context, Error, ErrorCode, Policy, Registry, Value, dcc_operation, json, operations,
};

use crate::support::wait_until;

static RAN: AtomicUsize = AtomicUsize::new(0);
static STOPPED: AtomicUsize = AtomicUsize::new(0);

/// Change the scene.
#[dcc_operation(key = "t.edit", effect = "scene")]
fn edit(#[param(default = 1, minimum = 1)] times: usize) {
    RAN.fetch_add(times, Ordering::SeqCst);
}

/// Run code.
#[dcc_operation(key = "t.raw", effect = "raw")]
fn raw() {
    RAN.fetch_add(1, Ordering::SeqCst);
}

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Share {
    #[schemars(range(max = 1))]
    share: Option<f64>,
}

/// Divide.
#[dcc_operation(key = "t.divide", effect = "read")]
fn divide(a: f64, b: f64) -> Result<Share, String> {
    assert!(a >= 0.0, "{a} is negative");
    if b < 0.0 { Err("b is negative".into()) } else { Ok(Share { share: Some(a / b) }) }
}

/// Work until told to stop.
#[dcc_operation(key = "t.spin", effect = "read")]
async fn spin(context: &Context) -> Result<(), Error> {
    context.progress(0.25, "spinning");
    while !context.is_cancelled() {
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    STOPPED.fetch_add(1, Ordering::SeqCst);
    context.check_cancelled()
}

/// One.
#[dcc_operation(key = "a.b_c", effect = "read")]
fn one() {}

/// Another.
#[dcc_operation(key = "a_b.c", effect = "file")]
fn another() {}

fn code(outcome: Result<Value, Error>) -> Option<ErrorCode> {
    outcome.err().map(|error| error.code())
}

#[test]
fn a_key_or_a_tool_name_is_registered_once() {
    let clash = Registry::new(operations![one, another]).unwrap_err();
    assert_eq!(clash.to_string(), "both a.b_c and a_b.c map to the tool rust_a_b_c");
    assert_eq!(
        Registry::new(operations![edit, raw, edit]).unwrap_err().to_string(),
        "two operations have the key t.edit"
    );
}

#[test]
fn a_handler_runs_only_with_all_that_its_effect_needs() {
    for mix in 0..8 {
        let [approved, mutation, raw_execution] = [1, 2, 4].map(|bit| mix & bit != 0);
        let policy = if mutation { Policy::default().allow_mutation() } else { Policy::default() };
        let policy = if raw_execution { policy.allow_raw_execution() } else { policy };
        let registry = Registry::new(operations![edit, raw]).unwrap().with_policy(policy);
        let call = if approved { Call::new().approved() } else { Call::new() };
        assert_eq!(
            code(registry.call("t.edit", json!({"times": 0}), &call)),
            Some(ErrorCode::InvalidParams)
        );
        for (key, is_allowed) in [("t.edit", approved && mutation), ("t.raw", mix == 7)] {
            let outcome = registry.call(key, json!({}), &call);
            assert_eq!(
                RAN.swap(0, Ordering::SeqCst),
                usize::from(is_allowed),
                "{key} with mix {mix}"
            );
            let Err(error) = outcome else { continue };
            let names = ["approved", "ALLOW_MUTATION", "ALLOW_RAW"]
                .map(|name| error.to_string().contains(name));
            assert_eq!(
                (error.code(), names),
                (
                    ErrorCode::ApprovalRequired,
                    [!approved, !mutation, key == "t.raw" && !raw_execution]
                )
            );
        }
    }
}

#[test]
fn each_failure_has_its_code_and_a_panic_costs_only_its_call() {
    let registry = Registry::new(operations![divide]).unwrap();
    let divide = |a: i32, b: i32| registry.call("t.divide", json!({"a": a, "b": b}), &Call::new());
    assert_eq!(
        divide(-1, 1),
        Err(Error::new(ErrorCode::HostError, "t.divide: the handler panicked: -1 is negative"))
    );
    assert_eq!(divide(1, -1), Err(Error::failed("b is negative")));
    assert_eq!([code(divide(0, 0)), code(divide(2, 1))], [Some(ErrorCode::InvalidResult); 2]);
    assert_eq!(divide(1, 2), Ok(json!({"share": 0.5})));
}

#[tokio::test]
async fn an_async_handler_reports_progress_and_sees_cancellation_and_timeouts() {
    let registry = Registry::new(operations![spin]).unwrap();
    let heard = Arc::new(Mutex::new(Vec::new()));
    let (call, log) = (Call::new(), heard.clone());
    let handle = call.clone();
    let call = call.on_progress(move |progress| {
        log.lock().unwrap().push((progress.fraction, progress.message));
        handle.cancel();
    });
    assert_eq!(code(registry.call("t.spin", json!({}), &call)), Some(ErrorCode::Cancelled));
    assert_eq!(*heard.lock().unwrap(), [(0.25, "spinning".to_owned())]);

    assert_eq!(
        code(registry.call("t.spin", json!({}), &Call::new().timeout(Duration::from_millis(20)))),
        Some(ErrorCode::Timeout)
    );
    wait_until("the handler has stopped", || STOPPED.load(Ordering::SeqCst) == 2);
}
