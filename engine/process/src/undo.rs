//! A shell script that runs when the run ends, even if it is killed.

use crate::leftovers;
use std::{
    ffi::OsStr,
    io,
    os::unix::{ffi::OsStrExt, process::CommandExt},
    process::{Child, Command, Stdio},
};

/// A watcher waits for the end of a pipe, which the system closes however this process ends. Dropping this waits for it.
pub struct Undo(u32);

impl Undo {
    pub fn start(script: &[u8]) -> io::Result<Self> {
        let mut command = Command::new("sh");
        command.arg("-c").arg(OsStr::from_bytes(&[b"trap '' HUP INT TERM; read -r line\n", script].concat()));
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        let mut leftovers = leftovers();
        let watcher = command.spawn()?;
        let undo = Self(watcher.id());
        leftovers.watchers.push(watcher);
        Ok(undo)
    }
}

impl Drop for Undo {
    fn drop(&mut self) {
        leftovers().watchers.extract_if(.., |watcher| watcher.id() == self.0).for_each(finish);
    }
}

/// Waiting closes the pipe first.
pub(crate) fn finish(mut watcher: Child) {
    watcher.wait().ok();
}
