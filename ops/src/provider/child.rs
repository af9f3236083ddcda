//! An operation whose body is in one of a project's Rust programs.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use dcc_contract::{Contract, Effect};
use serde_json::value::RawValue;

use crate::operation::Handler;
use crate::sessions::hold;
use crate::sessions::script::SkillFiles;
use crate::wire::Refusal;
use crate::{Context, Error, ErrorCode, home, roots};

/// Begins a line of progress from a supervised call.
pub(crate) const PROGRESS_MARK: &str = "progress ";

const POLL: Duration = Duration::from_millis(50);

pub(super) fn handler(
    program: Option<String>,
    contract: Arc<Contract>,
    skill: Arc<SkillFiles>,
) -> Handler {
    Arc::new(move |params, context| {
        let Some(program) = &program else { return Err(Error::not_implemented(&contract.key)) };
        let variable = format!(
            "DCC_SKILLS_BIN_{}",
            program.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
        );
        let mut command = Command::new(std::env::var_os(&variable).unwrap_or(program.into()));
        // The call has been admitted, and the program applies the same policy to it.
        command.args([
            "call",
            &contract.key,
            "--json",
            "--supervised",
            "--approve",
            "--contract",
            &contract.hash(),
        ]);
        command.args(["--timeout", &context.time_left().as_secs_f64().to_string()]);
        command.args(context.session().iter().flat_map(|id| ["--session", id]));
        command.args(skill.root.iter().flat_map(|root| ["--project".as_ref(), root.as_os_str()]));
        command
            .envs(context.policy().switches())
            .env(home::SESSIONS_VARIABLE, &skill.client.folder);
        let roots = context.call.roots.as_ref().map(|roots| &roots.folders);
        command.env(roots::VARIABLE, serde_json::to_string(&roots).map_err(Error::failed)?);
        let holds = context.call.holds.iter().map(|hold| hold.lend(&contract));
        command.env(hold::VARIABLE, serde_json::json!(Vec::from_iter(holds)).to_string());
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(|error| {
                Error::failed(format_args!(
                    "cannot start {program} ({error}): put it on PATH, or set {variable} to it"
                ))
            })?;
        let answer = RawValue::from_string(supervise(&mut child, &params, context));
        let status = child.wait()?;
        let code = if contract.effect == Effect::Read {
            ErrorCode::HostError
        } else {
            ErrorCode::OutcomeUnknown
        };
        match answer {
            Ok(result) if status.success() => Ok(result),
            answer => Err(answer
                .and_then(|it| serde_json::from_str::<Refusal>(it.get()))
                .map(|refusal| refusal.error)
                .unwrap_or_else(|_| {
                    Error::new(code, format_args!("{program} ended with {status}"))
                })),
        }
    })
}

/// Passes progress up and cancellation down, and gives the program's last line.
fn supervise(child: &mut Child, params: &serde_json::Value, context: &Context) -> String {
    let (mut stdin, stdout) = (child.stdin.take(), child.stdout.take());
    // A program that ends without reading is reported by its status.
    let _ = stdin.as_mut().map(|stdin| stdin.write_all(format!("{params}\n").as_bytes()));
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        stdout
            .into_iter()
            .flat_map(|stdout| BufReader::new(stdout).lines())
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    let mut last = String::new();
    loop {
        stdin.take_if(|_| context.is_cancelled());
        match lines.recv_timeout(POLL) {
            Ok(line) => match line
                .strip_prefix(PROGRESS_MARK)
                .and_then(|report| serde_json::from_str::<(f64, String)>(report).ok())
            {
                Some((fraction, message)) => context.progress(fraction, message),
                None => last = line,
            },
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => return last,
        }
    }
}
