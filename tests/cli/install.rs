//! What the build says where isl will not do.

use crate::sandbox::Sandbox;

const OLD_PKG_CONFIG: &str = "#!/bin/sh\ncase \"$*\" in *--modversion*) echo 0.16.1 ;; *) echo -lisl ;; esac\n";
const LINKER_WITHOUT_ISL: &str = "#!/bin/sh\ncase \"$*\" in *libisl.so* | *-lisl*) exit 1 ;; esac\nexec cc \"$@\"\n";

#[test]
fn a_missing_or_old_isl_names_the_packages() {
    let sandbox = Sandbox::with(&[("old", OLD_PKG_CONFIG), ("link-gcc", LINKER_WITHOUT_ISL)]);
    sandbox.shell("chmod +x old link-gcc").exits(0);
    let (cargo, root) = (env!("CARGO"), env!("CARGO_MANIFEST_DIR"));
    for (pkg_config, reason) in [("false", "pkg-config does not find it"), ("$PWD/old", "pkg-config finds isl 0.16.1")]
    {
        let build = format!(
            "PKG_CONFIG={pkg_config} RUSTFLAGS=-Clinker=$PWD/link-gcc '{cargo}' check --frozen --target-dir target \
             --manifest-path '{root}/engine/isl/Cargo.toml'"
        );
        let ran = sandbox.shell(&build).exits(101).says(&format!("needs isl 0.23 or later: {reason}"));
        ran.says("apt install libisl-dev").says("dnf install isl-devel").says("pacman -S libisl").says("conda install");
    }
}
