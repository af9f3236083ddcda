//! `dcc-skills launch`.

mod find;
mod private;
mod process;
mod relay;

use anyhow::Result;
use dcc_codegen::host::Start;
use dcc_ops::__cli::{Session, find_host, sessions_folder};
use serde_json::json;

pub use self::find::{all as find_programs, program as find_program};
pub use self::private::{Author, Calls, PrivateHost, has};
pub use self::process::is_interrupted;
use self::process::{HostProcess, Mode};
pub use self::relay::file as relay_file;
use crate::bundle::Bundle;
use crate::{Global, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The host. DCC_SKILLS_<HOST> names its program, if that is not in a usual place
    #[arg(long, value_name = "H")]
    host: String,
    /// Open its window [default: headless]
    #[arg(long)]
    gui: bool,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    // A broken manifest is no reason not to start a host, so the project is read only if it has to be.
    let built_in = find_host(&args.host, None).ok().filter(|host| !host.language.is_installed());
    let project = if built_in.is_some() { None } else { global.any_project()? };
    let host = find_host(&args.host, project.as_ref())?;
    let bundle = Bundle::of(&host, project.as_ref())?;
    let tell = |session: &Session| match global.json {
        true => anstream::println!("{}", json!(session)),
        false => anstream::println!(
            "{} {} is ready as {} (pid {}, port {}). Ctrl-C ends it.",
            host.title,
            session.version,
            session.id,
            session.pid,
            session.port
        ),
    };
    if host.start == Start::Relay {
        return relay::run(&host, &bundle, tell).map(|()| Outcome::Clean);
    }
    let mode = if args.gui { Mode::Gui } else { Mode::Headless };
    let (mut process, session) = HostProcess::start(&host, &bundle, mode, &sessions_folder())?;
    tell(&session);
    let failure = process.wait().filter(|status| !status.success());
    failure.inspect(|status| anstream::eprintln!("{} ended ({status})", host.title));
    Ok(Outcome::clean_if(failure.is_none()))
}
