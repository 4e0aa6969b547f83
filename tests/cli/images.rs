//! The shipped image kernels: Harris corners and the row sum.

use crate::sandbox::Sandbox;

const SANITIZED: &str = "--sanitize --cflags '-O1 -fopenmp'";

fn harris() -> Sandbox {
    Sandbox::with(&[
        ("harris.c", include_str!("../../examples/harris/harris.c")),
        ("harris.star", include_str!("../../examples/harris/harris.star")),
        ("harris.txt", include_str!("../../sketches/harris.txt")),
    ])
}

/// The part of `harris` before its fallback.
fn fast_path(code: &str) -> &str {
    let start = code.find("void harris").unwrap();
    &code[start..start + code[start..].find("float *gray = malloc").unwrap()]
}

#[test]
fn strict_harris_keeps_every_bit_and_few_rows() {
    let sandbox = harris();
    sandbox.run("explore harris.txt harris.c -o fast.c --script saved.star").exits(0);
    for (h, w) in [(5, 5), (6, 23), (271, 38)] {
        sandbox.run(&format!("verify harris.c fast.c --function harris --arg h={h} --arg w={w} {SANITIZED}")).exits(0);
    }
    let code = sandbox.read("fast.c");
    let allocations: Vec<&str> = fast_path(&code).lines().filter(|line| line.contains("allocate")).collect();
    assert!(!allocations.is_empty() && allocations.iter().all(|line| !line.contains("(h")), "{allocations:?}");
    assert!(!code.contains("cxx"));
    sandbox.run("replay saved.star harris.c -o again.c").exits(0);
    assert_eq!(sandbox.read("again.c"), code);
}

#[test]
fn relaxed_harris_sums_by_columns() {
    let sandbox = harris();
    for command in ["explore harris.txt", "replay harris.star"] {
        sandbox.run(&format!("{command} harris.c -o fast.c --fp relaxed")).exits(0);
        assert!(fast_path(&sandbox.read("fast.c")).contains("cxx"));
        let arguments = "--function harris --arg h=140 --arg w=41 --fp relaxed --tolerance 1e-4";
        sandbox.run(&format!("verify harris.c fast.c {arguments} {SANITIZED}")).exits(0);
    }
}

#[test]
fn the_row_sum_is_exact_in_every_case() {
    let sandbox = Sandbox::with(&[
        ("rowsum.c", include_str!("../../examples/rowsum/rowsum.c")),
        ("rowsum.star", include_str!("../../examples/rowsum/rowsum.star")),
        (
            "driver.c",
            "#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
             void rowSum(int n, int cn, int w, const uint8_t *S, uint16_t *D);\n\
             int main(void) {\n\
               const int windows[] = {0, 1, 2, 3, 5, 31, 300};\n\
               for (int n = 0; n < 6; n++) for (int cn = 0; cn < 6; cn++) for (int k = 0; k < 7; k++) {\n\
                 int w = windows[k], cells = n && w ? (n + w - 1) * cn : 0;\n\
                 uint8_t *S = malloc(cells);\n\
                 uint16_t *D = malloc(sizeof *D * n * cn);\n\
                 for (int i = 0; i < cells; i++) S[i] = 255 - i * i % 23;\n\
                 rowSum(n, cn, w, S, D);\n\
                 for (int i = 0; i < n * cn; i++) printf(\"%d\\n\", D[i]);\n\
                 free(S), free(D);\n\
               }\n\
             }\n",
        ),
    ]);
    sandbox.run("replay rowsum.star rowsum.c -o fast.c --no-trust").exits(0);
    assert!(sandbox.read("fast.c").contains("cn == 4"));
    sandbox.run(&format!("verify rowsum.c fast.c --function rowSum --driver driver.c {SANITIZED}")).exits(0);
}
