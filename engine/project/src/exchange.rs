//! The folder through which `speedup` and the launchers of its builds talk.

use crate::{Invocation, cannot_use, digest};
use optitrust_ast::Result;
use std::{
    env,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

pub const VARIABLE: &str = "OPTITRUST_SPEEDUP";

pub struct Exchange {
    pub folder: PathBuf,
    /// Held by `speedup`, and so released however it ends.
    _lock: Option<File>,
}

impl Exchange {
    pub fn create(folder: &Path) -> Result<Self> {
        let create = || {
            fs::create_dir_all(folder.join("commands"))?;
            let lock = File::create(folder.join("lock"))?;
            lock.lock().map(|()| lock)
        };
        Ok(Self { folder: folder.into(), _lock: Some(create().map_err(cannot_use(folder))?) })
    }

    /// That of the `speedup` which has started this build, if it still runs.
    pub fn of_environment() -> Option<Self> {
        Some(Self { folder: env::var_os(VARIABLE)?.into(), _lock: None }).filter(Self::is_open)
    }

    pub fn is_open(&self) -> bool {
        let lock = File::open(self.folder.join("lock"));
        lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    pub fn record(&self, invocation: &Invocation) -> Result<()> {
        let json = serde_json::to_vec(invocation).map_err(io::Error::from);
        let written = json.and_then(|json| fs::write(self.folder.join("commands").join(digest(&json)), json));
        written.map_err(cannot_use(&self.folder))
    }

    /// The commands of all builds so far, in an order that does not depend on theirs.
    pub fn recorded(&self) -> Vec<Invocation> {
        let entries = fs::read_dir(self.folder.join("commands")).into_iter().flatten().flatten();
        let mut files = Vec::from_iter(entries.map(|entry| entry.path()));
        files.sort();
        files.iter().filter_map(|file| serde_json::from_slice(&fs::read(file).ok()?).ok()).collect()
    }

    /// Has the next build compile these texts for their sources.
    pub fn offer<'a>(&self, texts: impl IntoIterator<Item = (&'a Path, &'a [u8])>) -> Result<()> {
        let folder = self.folder.join("texts");
        fs::remove_dir_all(&folder).ok();
        fs::create_dir(&folder).map_err(cannot_use(&folder))?;
        let write = |(source, text)| fs::write(self.text_file(source)?, text);
        texts.into_iter().try_for_each(write).map_err(cannot_use(&folder))
    }

    pub fn text_for(&self, source: &Path) -> Option<Vec<u8>> {
        self.text_file(source).and_then(fs::read).ok()
    }

    fn text_file(&self, source: &Path) -> io::Result<PathBuf> {
        Ok(self.folder.join("texts").join(digest(source.canonicalize()?.as_os_str().as_encoded_bytes())))
    }
}
