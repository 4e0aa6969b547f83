//! The example programs.

use crate::sandbox::Sandbox;

#[test]
fn the_batched_transformer_writes_the_same() {
    let (sandbox, folder) = (Sandbox::with(&[]), concat!(env!("CARGO_MANIFEST_DIR"), "/examples/transformer"));
    sandbox.shell(&format!("cp '{folder}'/*.c '{folder}'/*.h '{folder}'/*.star .")).exits(0);
    sandbox.run("replay forward.star forward.c --with layers.c --vector-bytes 32 -o batched.c").exits(0);
    assert!(sandbox.read("batched.c").contains("(*normal)[") && sandbox.read("batched.c").contains("gate_copy"));
    let written = |file: &str| {
        let build = format!("gcc -O1 -std=c11 main.c model.c layers.c {file} -lm");
        sandbox.shell(&format!("{build} && ./a.out 'thirteen long' 3 | grep -v prompt")).exits(0).stdout
    };
    assert_eq!(written("batched.c"), written("forward.c"));
}
