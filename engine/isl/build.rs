//! Links isl: the development package if there is one, else the copy that comes with gcc on Debian and Ubuntu.

use std::{
    env, fs,
    path::PathBuf,
    process::{Command, Output},
};

/// The first release whose library is `libisl.so.23`.
const OLDEST: &str = "0.23";

const PROBE: &str = r#"
unsafe extern "C" { fn isl_version() -> *const u8; }
fn main() { std::hint::black_box(unsafe { isl_version() }); }
"#;

const ADVICE: &str = r#"Install it, and build again:
  Debian, Ubuntu:  apt install libisl-dev pkg-config
  Fedora:          dnf install isl-devel pkgconf
  Arch:            pacman -S libisl pkgconf
  conda:           conda install -c conda-forge isl
Where the system's package is too old, take conda's. Name the folder of that or any other private copy:
  export RUSTFLAGS="-L $CONDA_PREFIX/lib -C link-arg=-Wl,-rpath,$CONDA_PREFIX/lib""#;

struct Library {
    /// As rustc's `-l` takes it.
    name: &'static str,
    folders: Vec<PathBuf>,
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn release(version: &str) -> Vec<u32> {
    version.split('.').map_while(|number| number.parse().ok()).collect()
}

fn development_package() -> Result<Library, String> {
    match pkg_config::Config::new().cargo_metadata(false).env_metadata(true).probe("isl") {
        Err(_) => Err("pkg-config does not find it".into()),
        Ok(found) if release(&found.version) < release(OLDEST) => {
            Err(format!("pkg-config finds isl {}", found.version))
        }
        Ok(found) => {
            usable(Library { name: "dylib=isl", folders: found.link_paths }, "the library that pkg-config names")
        }
    }
}

fn bare_library() -> Result<Library, String> {
    usable(Library { name: "dylib:+verbatim=libisl.so.23", folders: vec![] }, "libisl.so.23")
}

/// Links a program as ours will be linked. It is also run, since the linker searches folders that the loader does not.
fn usable(library: Library, shown: &str) -> Result<Library, String> {
    let program = PathBuf::from(variable("OUT_DIR")).join("probe");
    let source = program.with_extension("rs");
    fs::write(&source, PROBE).expect("OUT_DIR is writable");

    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(&source).arg("-o").arg(&program).args(["--target", &variable("TARGET"), "-l", library.name]);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(library.folders.iter().map(|folder| format!("-Lnative={}", folder.display())));

    let succeeds = |command: &mut Command| command.output().is_ok_and(|Output { status, .. }| status.success());
    if !succeeds(&mut rustc) {
        return Err(format!("{shown} cannot be linked"));
    }
    if variable("TARGET") == variable("HOST") && !succeeds(&mut Command::new(&program)) {
        return Err(format!("{shown} links, but is not found when a program starts"));
    }
    Ok(library)
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match development_package().or_else(|first| bare_library().map_err(|second| format!("{first}, and {second}"))) {
        Ok(Library { name, folders }) => {
            folders.iter().for_each(|folder| println!("cargo::rustc-link-search=native={}", folder.display()));
            println!("cargo::rustc-link-lib={name}");
        }
        Err(reason) => {
            println!("cargo::error=OptiTrust needs isl {OLDEST} or later: {reason}.");
            ADVICE.lines().for_each(|line| println!("cargo::error={line}"));
        }
    }
}
