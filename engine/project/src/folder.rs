//! Which files a command has written.

use std::{
    collections::BTreeMap,
    fs::Metadata,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

/// Tells apart the versions of a file, also where a tool sets its date.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp(u64, i64, i64);

impl Stamp {
    fn new(metadata: &Metadata) -> Self {
        Self(metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    }

    pub fn of(path: &Path) -> Option<Self> {
        path.symlink_metadata().ok().as_ref().map(Self::new)
    }
}

/// The regular files at or under some paths.
pub struct Listing(BTreeMap<PathBuf, Stamp>);

impl Listing {
    /// `own` is the tool's own folder.
    pub fn new(roots: &[PathBuf], own: &Path) -> Self {
        let is_wanted = |entry: &walkdir::DirEntry| entry.path() != own && entry.file_name() != ".git";
        let entries = roots.iter().flat_map(|root| WalkDir::new(root).into_iter().filter_entry(is_wanted)).flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        Self(files.filter_map(|entry| Some((entry.path().into(), Stamp::new(&entry.metadata().ok()?)))).collect())
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    pub fn written_since(&self, earlier: &Self) -> Vec<PathBuf> {
        self.0
            .iter()
            .filter(|(path, stamp)| earlier.0.get(*path) != Some(stamp))
            .map(|(path, _)| path.clone())
            .collect()
    }
}
