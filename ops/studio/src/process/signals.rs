//! Lets a run end what it has started before it ends itself.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::*;

/// Those that ask us to stop, and those that a terminal's keys send.
#[cfg(unix)]
const SIGNALS: [&[i32]; 2] = [&[SIGTERM, SIGHUP], &[SIGINT, SIGQUIT]];
#[cfg(windows)]
const SIGNALS: [&[i32]; 2] = [&[SIGTERM, SIGBREAK], &[SIGINT]];

static STOPPED_BY: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keys {
    StopUs,
    /// They are meant for the program that shares our terminal.
    AreIgnored,
}

/// From now on, a signal is only noted. The first call decides what keys do.
pub fn catch(keys: Keys) -> io::Result<()> {
    static FIRST: Once = Once::new();
    let by_key = if keys == Keys::StopUs { STOPPED_BY.clone() } else { Arc::default() };
    let mut outcome = Ok(());
    FIRST.call_once(|| {
        outcome =
            SIGNALS.into_iter().zip([&*STOPPED_BY, &by_key]).try_for_each(|(signals, flag)| {
                signals.iter().try_for_each(|signal| {
                    signal_hook::flag::register_usize(*signal, flag.clone(), *signal as usize)
                        .map(drop)
                })
            });
    });
    outcome
}

pub fn stopped_by() -> Option<i32> {
    Some(STOPPED_BY.load(Ordering::Relaxed) as i32).filter(|signal| *signal != 0)
}

pub fn is_interrupted() -> bool {
    stopped_by().is_some()
}
