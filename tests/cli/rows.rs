//! The guard of a table of row pointers takes the fast path exactly when no row that is written meets another.

use crate::sandbox::{Ran, Sandbox};
use std::process::Command;

const KERNEL: &str = "\
void kernel(int n, int m, int **to, int **from) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) to[i][j] = to[i][j] * 3 % 1000 + from[i][j] % 1000;
}
";

/// Rows lie on a grid in a random order, and in some calls one is moved by a few cells.
const DRIVER: &str = r#"
#include <stdlib.h>
#include <string.h>
void kernel(int, int, int **, int **), naive(int, int, int **, int **);
int fallbacks;
static int cells[2][9000];

int main(void) {
  int counts[2] = {0};
  for (int call = 0; call < 20000; call++) {
    int n = 1 + rand() % 20, m = 1 + rand() % 9, pitch = rand() % 3 ? m : 128, starts[40], *rows[2][40], meet = 0;
    for (int r = 0; r < 2 * n; r++) {
      int other = call % 4 ? rand() % (r + 1) : r;
      starts[r] = other == r ? 0 : starts[other];
      starts[other] = 200 + r * pitch;
    }
    if (rand() % 2) starts[rand() % (2 * n)] = starts[rand() % (2 * n)] + rand() % (2 * m + 1) - m;
    for (int r = 0; r < n; r++)
      for (int other = r + 1; other < 2 * n; other++) meet |= abs(starts[r] - starts[other]) < m;
    for (int side = 0; side < 2; side++)
      for (int r = 0; r < 2 * n; r++) {
        rows[side][r] = cells[side] + starts[r];
        rows[side][r][0] = call + r;
      }
    fallbacks = 0;
    naive(n, m, rows[0], rows[0] + n);
    kernel(n, m, rows[1], rows[1] + n);
    if (fallbacks != meet || memcmp(cells[0], cells[1], sizeof cells[0])) return 1;
    counts[meet]++;
  }
  return counts[0] < 5000 || counts[1] < 2000;
}
"#;

#[test]
fn only_rows_that_meet_fall_back() {
    let sandbox = Sandbox::with(&[("swap.star", r#"Loop.swap([cFor("j")])"#), ("in.c", KERNEL), ("main.c", DRIVER)]);
    let ran = sandbox.run("replay swap.star in.c -o out.c");
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""), "the prover covers all of it");
    let output = sandbox.read("out.c");
    assert_eq!(output.matches("\n  } else {").count(), 1, "{output}");
    sandbox
        .write("out.c", format!("extern int fallbacks;\n{}", output.replace("\n  } else {", "} else { fallbacks++;")));
    let script = "cc -c -O1 -Dkernel=naive in.c && cc -O1 -fsanitize=address,undefined -fno-sanitize-recover=all out.c main.c in.o && ./a.out";
    Ran::from(Command::new("sh").args(["-c", script]).current_dir(sandbox.path("")).output().unwrap()).exits(0);
}
