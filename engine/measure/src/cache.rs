//! Timings kept between runs: one small file for each key, holding a line of numbers.

use crate::process::scratch_error;
use optitrust_ast::Result;
use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

/// Another version has another folder, so old entries are never misread.
const FORMAT: &str = "timings-v1";

pub struct Cache {
    folder: PathBuf,
    /// All that a timing depends on but the candidate itself.
    context: blake3::Hasher,
}

impl Cache {
    pub fn open<'a>(root: &Path, context: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in context {
            hasher.update(blake3::hash(part).as_bytes());
        }
        Self { folder: root.join(FORMAT), context: hasher }
    }

    fn path(&self, key: &[u8]) -> PathBuf {
        self.folder.join(&self.context.clone().update(key).finalize().to_hex()[..32])
    }

    /// Empty if the entry is missing or damaged.
    pub fn get(&self, key: &[u8]) -> Vec<u64> {
        let text = fs::read_to_string(self.path(key)).unwrap_or_default();
        let numbers = text
            .strip_suffix('\n')
            .and_then(|line| line.split(' ').map(|word| word.parse().ok().filter(|&n| n > 0)).collect());
        numbers.unwrap_or_default()
    }

    pub fn put(&self, key: &[u8], numbers: impl IntoIterator<Item = u64>) -> Result<()> {
        let line: Vec<_> = numbers.into_iter().map(|number| number.to_string()).collect();
        let write = || {
            fs::create_dir_all(&self.folder)?;
            let mut file = optitrust_process::temporary(|| tempfile::NamedTempFile::new_in(&self.folder))?;
            writeln!(file, "{}", line.join(" "))?;
            file.persist(self.path(key)).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(scratch_error)
    }
}
