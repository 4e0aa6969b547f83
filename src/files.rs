//! Reading inputs, and replacing outputs all together or not at all.

use optitrust_ast::{Diagnostic, Result};
use optitrust_process::{temporary, uninterrupted};
use std::{
    fs::{self, File, Permissions},
    io::{self, Write},
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;

pub use optitrust_c::read_source;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Whether writing to one path would replace the contents of the other. Neither needs to exist.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    match (fs::metadata(a), fs::metadata(b)) {
        (Ok(a), Ok(b)) => a.is_file() && (a.dev(), a.ino()) == (b.dev(), b.ino()),
        _ => matches!((destination(a), destination(b)), (Ok(Some(a)), Ok(Some(b))) if a == b),
    }
}

/// Fails as writing would, where that can be told beforehand.
pub fn check_writable(path: &Path) -> Result<()> {
    let probe = |target: Option<PathBuf>| target.map(|target| temporary_beside(&target)).transpose();
    destination(path).and_then(probe).map(drop).map_err(cannot_write(path))
}

/// Files that are written in full and only wait to be renamed.
pub struct Staged(Vec<(NamedTempFile, PathBuf)>);

/// Does all that may fail: fills temporary files, and then writes to the devices and pipes, which cannot be replaced.
pub fn stage(files: &[(PathBuf, Vec<u8>)]) -> Result<Staged> {
    let (mut staged, mut streams) = (vec![], vec![]);
    for (path, bytes) in files {
        let Some(target) = destination(path).map_err(cannot_write(path))? else {
            streams.push((path, bytes));
            continue;
        };
        let filled = temporary_beside(&target).and_then(|mut file| file.write_all(bytes).map(|()| file));
        staged.push((filled.map_err(cannot_write(path))?, target));
    }
    for (path, bytes) in streams {
        match File::options().append(true).open(path).and_then(|mut stream| stream.write_all(bytes)) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(cannot_write(path)(error)),
            _ => {}
        }
    }
    Ok(Staged(staged))
}

impl Staged {
    pub fn commit(self) -> Result<()> {
        let rename = |(file, target): (NamedTempFile, PathBuf)| {
            file.persist(&target).map(drop).map_err(|failure| cannot_write(&target)(failure.error))
        };
        uninterrupted(|| self.0.into_iter().try_for_each(rename))
    }
}

/// The regular file that `path` leads to through symbolic links; `None` for a device, a pipe or an open descriptor.
fn destination(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(metadata) if !metadata.is_file() => return Ok(None),
        Err(_) if path.as_os_str().as_encoded_bytes().ends_with(b"/") => return Err(io::ErrorKind::NotFound.into()),
        _ => {}
    }
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
        let folder = folder.canonicalize()?;
        // `/dev/stdout` leads here. If the shell opened a file, replacing it would cut the shell off from it.
        if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Some(folder.join(name))),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// A file with the permissions of `target`, or those of any new file.
fn temporary_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    let file = temporary(|| tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder))?;
    if let Ok(old) = fs::metadata(target) {
        // Renaming would get round a missing write permission.
        File::options().append(true).open(target)?;
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file)
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |error| Diagnostic::unusable(format!("cannot write {}: {error}", path.display()))
}
