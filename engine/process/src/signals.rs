//! What Ctrl-C, `kill` and a closed terminal do.

use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM},
    iterator::Signals,
    low_level::emulate_default_handler,
};
use std::{
    ffi::c_int,
    fs, io,
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    thread,
};

static IS_CAUGHT: AtomicBool = AtomicBool::new(false);
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on a signal sweeps, and then ends the process as it would have.
pub fn sweep_on_signals() -> io::Result<()> {
    let hang_up = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGQUIT, SIGTERM].into_iter().chain(hang_up))?;
    let watch = move || {
        for signal in signals.forever() {
            if signal != SIGINT || !IS_CAUGHT.load(SeqCst) || IS_INTERRUPTED.swap(true, SeqCst) {
                crate::sweep();
                emulate_default_handler(signal).ok();
            }
        }
    };
    thread::Builder::new().spawn(watch).map(drop)
}

/// Whether the parent had the signal ignored, as `nohup` does.
fn is_ignored(signal: c_int) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

/// While it lives, the first Ctrl-C only sets [`is_interrupted`], for work that has a result so far.
pub struct CatchInterrupt(());

impl CatchInterrupt {
    pub fn start() -> Self {
        IS_CAUGHT.store(true, SeqCst);
        Self(())
    }

    /// Lets new work start, which the next Ctrl-C ends with the process. Tells whether there was one.
    pub fn end(self) -> bool {
        drop(self);
        IS_INTERRUPTED.swap(false, SeqCst)
    }
}

impl Drop for CatchInterrupt {
    fn drop(&mut self) {
        IS_CAUGHT.store(false, SeqCst);
    }
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(SeqCst)
}
