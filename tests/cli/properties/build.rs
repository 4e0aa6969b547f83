//! A compiler and its flags, which a batch of programs shares.

use fastrand::Rng;
use std::{process::Command, sync::LazyLock};

const CLANG: &str = "clang-19";
pub static HAS_CLANG: LazyLock<bool> = LazyLock::new(|| Command::new(CLANG).arg("--version").output().is_ok());

/// Each with its chance.
const FLAGS: [(&str, f64); 7] = [
    ("-fopenmp", 0.85),
    ("-march=native", 0.3),
    ("-fwrapv", 0.2),
    ("-fno-strict-aliasing", 0.2),
    ("-fshort-enums", 0.2),
    ("-funsigned-char", 0.2),
    ("-std=gnu2x", 0.2),
];

#[derive(Clone)]
pub struct Build {
    pub compiler: &'static str,
    pub level: &'static str,
    pub flags: Vec<&'static str>,
}

impl Build {
    pub fn random(batch: u64) -> Self {
        let mut random = Rng::with_seed(batch);
        Self {
            compiler: if batch % 2 == 1 && *HAS_CLANG { CLANG } else { "gcc" },
            level: if random.u8(..4) == 0 { "-O3" } else { "-O2" },
            flags: FLAGS.iter().filter(|(_, chance)| random.f64() < *chance).map(|(flag, _)| *flag).collect(),
        }
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.contains(&flag)
    }

    /// Without the level.
    pub fn cflags(&self) -> String {
        format!("-ffp-contract=off {}", self.flags.join(" "))
    }

    pub fn features(&self) -> impl Iterator<Item = &'static str> {
        let serial = (!self.has("-fopenmp")).then_some("no OpenMP");
        [self.compiler, self.level].into_iter().chain(self.flags.iter().copied()).chain(serial)
    }
}
