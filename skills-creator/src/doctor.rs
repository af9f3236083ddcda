//! `dcc-skills doctor`.

use anyhow::Result;
use dcc_studio::doctor::{self, Check, Status};
use serde_json::json;

use crate::{Global, Outcome, report};

pub fn run(global: &Global) -> Result<Outcome> {
    let topics = doctor::check(global.any_root()?.as_deref(), &global.folder()?);
    let checks = topics.iter().flat_map(|(_, checks)| checks);
    let problems = checks.filter(|check| check.status == Status::Problem).count();
    if global.json {
        let mut all = json!({"problems": problems});
        topics.iter().for_each(|(topic, checks)| all[topic] = json!(checks));
        report::json(&all);
    } else {
        topics.iter().for_each(|(topic, checks)| print(topic, checks));
        anstream::println!("{}.", report::count(problems, "problem"));
    }
    Ok(Outcome::clean_if(problems == 0))
}

fn print(topic: &str, checks: &[Check]) {
    anstream::println!("{topic}{}", if checks.is_empty() { ": none" } else { "" });
    let width = checks.iter().map(|check| check.subject.chars().count()).max().unwrap_or(0);
    for Check { subject, status, message, fix } in checks {
        let mark = match status {
            Status::Ok => "ok",
            Status::Absent => "-",
            Status::Problem => "PROBLEM",
        };
        anstream::println!("  {mark:<7}  {subject:<width$}  {message}");
        if let Some(fix) = fix {
            anstream::println!("  {:<7}  {:<width$}  fix: {fix}", "", "");
        }
    }
    anstream::println!();
}
