//! `dcc-skills launch` and `bridge`.

use anyhow::Result;
use dcc_ops::{Session, home};
use dcc_studio::bundle::Bundle;
use dcc_studio::launch::{HostProcess, Mode};
use dcc_studio::relay;
use dcc_templates::host::Start;
use serde_json::json;

use crate::{Global, Outcome, report};

#[derive(clap::Args)]
pub struct Args {
    /// The host. DCC_SKILLS_<HOST> names its program, if that is not in a usual place
    #[arg(long, value_name = "H")]
    host: String,
    /// Open its window [default: headless]
    #[arg(long)]
    gui: bool,
}

#[derive(clap::Args)]
pub struct BridgeArgs {
    /// The host
    #[arg(long, value_name = "H")]
    host: String,
}

pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let (host, project) = global.host_to_start(&args.host, true)?;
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
        return relay::run(&host, &bundle, tell, report::note).map(|()| Outcome::Clean);
    }
    let mode = if args.gui { Mode::Gui } else { Mode::Headless };
    let (mut process, session) =
        HostProcess::start(&host, &bundle, mode, &home::sessions(), Some(report::note))?;
    tell(&session);
    let failure = process.wait().filter(|status| !status.success());
    failure.inspect(|status| anstream::eprintln!("{} ended ({status})", host.title));
    Ok(Outcome::clean_if(failure.is_none()))
}

pub fn print_bridge(args: &BridgeArgs, global: &Global) -> Result<Outcome> {
    let (host, project) = global.host_to_start(&args.host, true)?;
    report::folder(&Bundle::of(&host, project.as_ref())?.unpack()?, global.json);
    Ok(Outcome::Clean)
}
