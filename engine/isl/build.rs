//! Links isl: the development package if there is one, else the copy that comes with gcc on Debian and Ubuntu.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if pkg_config::probe_library("isl").is_err() {
        println!("cargo::rustc-link-lib=dylib:+verbatim=libisl.so.23");
    }
}
