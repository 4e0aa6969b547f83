//! Child processes and temporary files that do not outlive a run, however it is ended. Internal to OptiTrust: this
//! API may change in any release.

mod signals;
mod undo;

pub use signals::{CatchInterrupt, is_interrupted, sweep_on_signals};
pub use undo::Undo;

use nix::{
    sys::signal::{Signal, killpg},
    unistd::Pid,
};
use std::{
    fs, io,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Child, Command},
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

/// How long a compiler has to remove its files, and a launcher to cancel its job.
const GRACE: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(5);
/// A thread that is still at work may add a file to a folder while it is being emptied.
const REMOVAL_ATTEMPTS: usize = 10;

/// What the run would leave behind if it ended now. Things are made under the lock, so a sweep misses none.
struct Leftovers {
    groups: Vec<Pid>,
    paths: Vec<PathBuf>,
    watchers: Vec<Child>,
}

fn leftovers() -> MutexGuard<'static, Leftovers> {
    static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { groups: vec![], paths: vec![], watchers: vec![] });
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a file or folder that removes itself when dropped, and has a signal remove it too.
pub fn temporary<T: AsRef<Path>>(make: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let mut leftovers = leftovers();
    let made = make()?;
    leftovers.paths.retain(|path| path.exists());
    leftovers.paths.push(made.as_ref().into());
    Ok(made)
}

/// Runs brief work that a signal must not cut in two. It may make no [`temporary`] and no [`Group`].
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _leftovers = leftovers();
    work()
}

/// A child with the processes that it starts, as compilers and launchers do. Dropping it ends them all.
pub struct Group {
    pub leader: Child,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut leftovers = leftovers();
        let group = Self { leader: command.process_group(0).spawn()? };
        leftovers.groups.push(group.id());
        Ok(group)
    }

    fn id(&self) -> Pid {
        Pid::from_raw(self.leader.id().cast_signed())
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let id = self.id();
        end(&[id], || drop(self.leader.try_wait()));
        self.leader.wait().ok();
        leftovers().groups.retain(|group| *group != id);
    }
}

/// Asks the groups to end, and kills what has not in time. A group lasts until `reap` or its owner has waited for it.
fn end(groups: &[Pid], mut reap: impl FnMut()) {
    let reaches_any = |signal: Option<Signal>| groups.iter().filter(|id| killpg(**id, signal).is_ok()).count() > 0;
    let start = Instant::now();
    let mut is_alive = reaches_any(Some(Signal::SIGTERM));
    while is_alive && start.elapsed() < GRACE {
        thread::sleep(POLL);
        reap();
        is_alive = reaches_any(None);
    }
    if is_alive {
        reaches_any(Some(Signal::SIGKILL));
    }
}

/// Ends every child and removes every temporary, just before the process ends. A thread that would make another waits
/// for ever.
pub fn sweep() {
    let mut leftovers = leftovers();
    end(&leftovers.groups, || ());
    leftovers.watchers.drain(..).for_each(undo::finish);
    for path in &leftovers.paths {
        for _ in (0..REMOVAL_ATTEMPTS).take_while(|_| path.exists()) {
            fs::remove_dir_all(path).or_else(|_| fs::remove_file(path)).ok();
        }
    }
    std::mem::forget(leftovers);
}
