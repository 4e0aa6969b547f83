//! What a search looks for.

use optitrust_kernel::Program;
use optitrust_search::Cpu;
use std::num::NonZeroUsize;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchOptions {
    /// Also optimise what the sketch leaves open
    #[arg(long)]
    pub fill: bool,
    /// List the N best alternatives
    #[arg(long, value_name = "N")]
    pub top: Option<NonZeroUsize>,
    /// The cores that the code will run on [default: this machine's, or 1 without OpenMP]
    #[arg(long, value_name = "N")]
    cores: Option<NonZeroUsize>,
    /// The sizes of its three data caches, as in 32K,1M,32M [default: this machine's, or typical ones with an -march]
    #[arg(long, value_name = "L1,L2,L3", value_parser = caches)]
    caches: Option<[u64; 3]>,
    /// Its vector registers [default: 32 with 64-byte vectors or on Arm, else 16]
    #[arg(long, value_name = "N")]
    registers: Option<NonZeroUsize>,
    /// Saturate the e-graph before extracting, to measure what the sketch's guidance saves
    #[arg(long, hide = true)]
    pub unguided: bool,
}

impl SearchOptions {
    /// The processor to optimise for.
    pub fn cpu(&self, program: &Program) -> Cpu {
        let cpu = Cpu::of(program);
        Cpu {
            cores: self.cores.map_or(cpu.cores, NonZeroUsize::get),
            caches: self.caches.unwrap_or(cpu.caches),
            registers: self.registers.map_or(cpu.registers, NonZeroUsize::get),
            ..cpu
        }
    }
}

fn caches(text: &str) -> Result<[u64; 3], &'static str> {
    let bytes = |size: &str| {
        let size = size.trim().to_ascii_uppercase();
        let scaled =
            [('K', 10), ('M', 20)].into_iter().find_map(|(unit, shift)| Some((size.strip_suffix(unit)?, shift)));
        let (digits, shift) = scaled.unwrap_or((&size, 0));
        digits.parse::<u32>().ok().filter(|&count| count > 0).map(|count| u64::from(count) << shift)
    };
    let sizes: Option<Vec<u64>> = text.split(',').map(bytes).collect();
    sizes.and_then(|sizes| sizes.try_into().ok()).ok_or("expected three sizes, as in 32K,1M,32M")
}
