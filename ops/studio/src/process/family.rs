//! A client and all that it starts, followed by parentage.
//!
//! A process group would not do. In one of its own the client loses the terminal, and MCP clients
//! commonly start each server in a new session.

use std::collections::HashSet;
use std::io;
use std::time::{Duration, Instant};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System};

const SURVEY_INTERVAL: Duration = Duration::from_secs(1);
const GRACE: Duration = Duration::from_secs(3);

/// With the start time, since ids are used again.
type Identity = (Pid, u64);

pub struct Family {
    system: System,
    /// Some may be our children, such as the `tee` in `> >(tee log)`.
    earlier: HashSet<Identity>,
    members: HashSet<Identity>,
    surveyed: Instant,
}

impl Family {
    pub fn from_now_on() -> io::Result<Self> {
        // Orphans then become our children. Elsewhere, they are known from an earlier survey.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        let mut system = System::new().map_err(|error| io::Error::other(error.to_string()))?;
        refresh(&mut system);
        let earlier = system.processes().values().map(identity).collect();
        Ok(Self { system, earlier, members: HashSet::new(), surveyed: Instant::now() })
    }

    pub fn keep_track(&mut self, client: u32) {
        if self.surveyed.elapsed() > SURVEY_INTERVAL {
            self.survey(client);
        }
    }

    /// SIGTERM comes first, so that the client can put the terminal back as it was.
    pub fn end(&mut self, client: u32) {
        let (start, mut asked) = (Instant::now(), HashSet::new());
        while start.elapsed() < GRACE * 2 {
            let running = self.survey(client);
            if running.is_empty() {
                break;
            }
            for process in running {
                if start.elapsed() > GRACE {
                    process.kill();
                } else if asked.insert(process.pid()) {
                    process.kill_with(Signal::Term);
                }
            }
            std::thread::sleep(super::POLL);
        }
    }

    /// The members that are running. The client is left for its `Process` to wait for.
    fn survey(&mut self, client: u32) -> Vec<&Process> {
        refresh(&mut self.system);
        self.surveyed = Instant::now();
        let us = Pid::from_u32(std::process::id());
        let all = self.system.processes().values();
        let later = all.filter(|process| !self.earlier.contains(&identity(process)));
        let (mut found, mut others): (Vec<_>, Vec<_>) = later.partition(|process| {
            process.parent() == Some(us) || self.members.contains(&identity(process))
        });
        let mut at = 0;
        while let Some(parent) = found.get(at).map(|process| process.pid()) {
            found.extend(others.extract_if(.., |process| process.parent() == Some(parent)));
            at += 1;
        }
        self.members = found.iter().map(|process| identity(process)).collect();
        for dead in found.extract_if(.., |process| process.status() == ProcessStatus::Zombie) {
            if dead.parent() == Some(us) && dead.pid().as_u32() != client {
                reap(dead.pid());
            }
        }
        found
    }
}

fn refresh(system: &mut System) {
    let details = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
}

fn identity(process: &Process) -> Identity {
    (process.pid(), process.start_time())
}

fn reap(pid: Pid) {
    use rustix::process::{Pid, WaitOptions, waitpid};
    if let Some(pid) = pid.as_u32().try_into().ok().and_then(Pid::from_raw) {
        let _ = waitpid(Some(pid), WaitOptions::NOHANG);
    }
}
