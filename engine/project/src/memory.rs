//! What a run has found so far, for the next to resume from: one JSON file for each key.

use crate::digest;
use serde::{Serialize, de::DeserializeOwned};
use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

/// Another version has another folder, so old entries are never misread.
const FORMAT: &str = "speedup-v1";

pub struct Memory {
    folder: PathBuf,
}

impl Memory {
    /// `context` is all that the entries depend on but their keys.
    pub fn new(cache: &Path, context: &impl Serialize) -> Self {
        Self { folder: cache.join(FORMAT).join(name(context)) }
    }

    /// `None` if the entry is missing or damaged.
    pub fn get<T: DeserializeOwned>(&self, key: &impl Serialize) -> Option<T> {
        serde_json::from_slice(&fs::read(self.folder.join(name(key))).ok()?).ok()
    }

    pub fn forget(&self) {
        fs::remove_dir_all(&self.folder).ok();
    }

    /// A failure only costs the next run some time.
    pub fn put(&self, key: &impl Serialize, value: &impl Serialize) {
        let write = || {
            fs::create_dir_all(&self.folder)?;
            let mut file = optitrust_process::temporary(|| tempfile::NamedTempFile::new_in(&self.folder))?;
            file.write_all(&serde_json::to_vec(value)?)?;
            io::Result::Ok(file.persist(self.folder.join(name(key)))?)
        };
        write().ok();
    }
}

fn name(key: &impl Serialize) -> String {
    digest(serde_json::to_vec(key).unwrap_or_default())
}
