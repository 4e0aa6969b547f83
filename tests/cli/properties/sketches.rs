//! Random sketches.

use super::kernel::{Kernel, pick};
use fastrand::Rng;

/// The loops round one statement, tiled, permuted and marked at random.
pub fn random(kernel: &Kernel, random: &mut Rng) -> String {
    let (mut indices, mut block) = (vec![], &kernel.body[..]);
    while let Some(inner) =
        random.choice(block.iter().filter(|statement| statement.index.is_some()).collect::<Vec<_>>())
    {
        indices.extend(inner.index);
        block = inner.body.as_deref().unwrap_or_default();
    }
    random.shuffle(&mut indices);
    let tiled: Vec<_> = indices.iter().filter(|_| random.u8(..5) < 2).collect();
    let mut loops: Vec<_> =
        tiled.iter().map(|index| format!("for {index} by {}", pick(random, &[2, 3, 4, 8]))).collect();
    random.shuffle(&mut indices);
    loops.extend(indices.iter().map(|index| format!("for {index}")));
    let mut sketch = "...".to_owned();
    for (depth, header) in loops.iter().rev().enumerate() {
        let marks: &[_] =
            if depth == 0 { &["", "", "simd ", "simd ", "unroll "] } else { &["", "", "", "", "", "parallel "] };
        let stage = pick(random, &["a", "b", "p", "q", "g", "h"]);
        let stage = if random.u8(..8) == 0 { format!("stage {stage}\n") } else { String::new() };
        let around = if depth == 0 { "" } else { "...\n" };
        sketch = format!("{stage}{}{header} {{\n{around}{sketch}\n{around}}}", pick(random, marks));
    }
    sketch
}
