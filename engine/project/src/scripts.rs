//! The folder of scripts: `optitrust/src/kernel.star` is that of `src/kernel.c`.

use crate::{cannot_use, digest};
use optitrust_ast::{Result, SourceFile};
use std::{
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::Arc,
};

const DEFAULT: &str = "optitrust";
const HEADING: &str = "# Written by `optitrust speedup`, which replaces it unless it is edited. ";
const MAKES: &str = "# A source that is patched to this digest is compiled as it is: ";
const WITH: &str = "# with: ";

/// The folder. A relative one is looked for beside each folder above a source.
#[derive(Clone)]
pub struct Scripts(pub(crate) PathBuf);

pub struct Script {
    pub path: PathBuf,
    pub file: Arc<SourceFile>,
    /// The other C files whose functions it reads.
    pub with: Vec<PathBuf>,
}

impl Scripts {
    /// A folder that the user has named is the one that is here, if there is one.
    pub fn new(named: Option<&Path>) -> Self {
        Self(named.map_or(DEFAULT.into(), |folder| folder.canonicalize().unwrap_or_else(|_| folder.into())))
    }

    /// Where the script of a source belongs, given the source's path in the project.
    pub fn path_of(&self, source: &Path) -> PathBuf {
        self.0.join(source).with_extension("star")
    }

    pub fn find(&self, source: &Path) -> Result<Option<Script>> {
        let Ok(source) = source.canonicalize() else { return Ok(None) };
        let mut roots = Vec::from_iter(source.ancestors().skip(1));
        if self.0.is_absolute() {
            roots.reverse();
        }
        for root in roots {
            let relative = source.strip_prefix(root).unwrap_or(&source);
            let path = root.join(self.path_of(relative));
            // One folder for all roots: `util.star` belongs to `util.c`, and then not to `lib/util.c`.
            let is_taken =
                || self.0.is_absolute() && root.ancestors().skip(1).any(|outer| outer.join(relative).is_file());
            // Anyone may leave an `optitrust/` in a shared folder above the project.
            let is_strangers = || {
                !self.0.is_absolute()
                    && ![&source, Path::new("/proc/self"), Path::new("/")].map(owner).contains(&owner(&path))
            };
            if path.is_file() && !is_taken() && !is_strangers() {
                let file = optitrust_c::read_source(&path)?;
                let text = String::from_utf8_lossy(&file.bytes);
                let with = text.lines().filter_map(|line| line.strip_prefix(WITH)).map(|other| root.join(other.trim()));
                let with = with.map(|other| other.canonicalize().map_err(cannot_use(&other)));
                let with = with.collect::<Result<_>>().map_err(|error| error.context(path.display()))?;
                return Ok(Some(Script { path, file: file.clone(), with }));
            }
        }
        Ok(None)
    }
}

fn owner(path: &Path) -> Option<u32> {
    path.metadata().ok().map(|metadata| metadata.uid())
}

impl Script {
    /// The text of a script that `speedup` saves. `with` are paths in the project.
    pub(crate) fn text(steps: &str, with: &[PathBuf], code: &[u8]) -> String {
        let body = String::from_iter(with.iter().map(|other| format!("{WITH}{}\n", other.display())));
        let body = format!("{MAKES}{}\n{body}{steps}", digest(code));
        format!("{HEADING}{}\n{body}", &digest(&body)[..8])
    }

    /// One function's part of those steps.
    pub(crate) fn section(function: &str, steps: &str) -> String {
        format!("\n# {function}\n{steps}")
    }

    /// Whether `speedup` has saved it with steps for this function.
    pub fn is_saved_for(&self, function: &str) -> bool {
        !self.is_users() && String::from_utf8_lossy(&self.file.bytes).contains(&Self::section(function, ""))
    }

    /// Whether `speedup` has got this code from it.
    pub fn has_made(&self, code: &[u8]) -> bool {
        String::from_utf8_lossy(&self.file.bytes).contains(&format!("{MAKES}{}", digest(code)))
    }

    /// Whether a person has written or edited it.
    pub fn is_users(&self) -> bool {
        let text = String::from_utf8_lossy(&self.file.bytes);
        let parts = text.strip_prefix(HEADING).and_then(|rest| rest.split_once('\n'));
        parts.is_none_or(|(seal, body)| *seal != digest(body)[..8])
    }
}
