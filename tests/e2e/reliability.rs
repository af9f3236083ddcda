//! The pytest modules under `tests/reliability`.

#![cfg(target_os = "linux")]

use crate::support::pytest;

#[test]
#[ignore = "needs pytest, strace and user namespaces"]
fn writing_survives_kills_and_failing_disks() {
    pytest(&["reliability/test_disk.py"], "");
}

#[test]
#[ignore = "needs pytest"]
fn runs_at_once_take_turns() {
    pytest(&["reliability/test_together.py"], "");
}

#[test]
#[ignore = "needs pytest"]
fn each_limit_is_refused_under_caps() {
    pytest(&["reliability/test_limits.py"], "");
}

#[test]
#[ignore = "needs pytest"]
fn parsers_survive_seeded_input() {
    pytest(&["reliability"], "test_fuzz");
}
