//! The processor that the cost model has in mind.

use optitrust_kernel::Program;
use std::{fs, num::NonZeroUsize, thread};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu {
    pub vector_bytes: usize,
    pub registers: usize,
    /// The bytes of data that the first, second and third level hold.
    pub caches: [u64; 3],
    pub cores: usize,
}

impl Cpu {
    /// A common processor with vectors of this width; 0 leaves the width to the compiler.
    pub fn typical(vector_bytes: usize) -> Self {
        let is_wide = vector_bytes >= 64;
        Self {
            vector_bytes: if vector_bytes == 0 { 32 } else { vector_bytes },
            registers: if is_wide { 32 } else { 16 },
            caches: [32 << 10, if is_wide { 1 << 20 } else { 256 << 10 }, 8 << 20],
            cores: thread::available_parallelism().map_or(1, NonZeroUsize::get),
        }
    }

    /// The one that the program is built for. This machine's has the caches that Linux lists.
    pub fn of(program: &Program) -> Self {
        let (build, mut cpu) = (program.unit().build(), Self::typical(program.options().vector_bytes));
        if build.target.is_arm {
            cpu.registers = 32;
        }
        if !build.dialect.has_openmp {
            cpu.cores = 1;
        }
        for (level, bytes) in (0..8).filter(|_| build.target.is_host).filter_map(data_cache) {
            if let Some(cache) = level.checked_sub(1).and_then(|level| cpu.caches.get_mut(level)) {
                *cache = bytes;
            }
        }
        cpu
    }
}

fn data_cache(index: usize) -> Option<(usize, u64)> {
    let read = |name: &str| fs::read_to_string(format!("/sys/devices/system/cpu/cpu0/cache/index{index}/{name}")).ok();
    let kibibytes: u64 = read("size")?.trim().strip_suffix('K')?.parse().ok()?;
    (read("type")?.trim() != "Instruction" && kibibytes > 0)
        .then_some((read("level")?.trim().parse().ok()?, kibibytes << 10))
}
