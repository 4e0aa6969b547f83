//! What `explore` promises beyond single sketches: its choices, its threads and the shape of its results.

use crate::sandbox::Sandbox;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use regex::Regex;

const MATMUL: &str = include_str!("../../examples/matmul/matmul.c");
const BLIS: &str = include_str!("../../sketches/matmul-blis.txt");

/// The sizes of the best alternative's loops, from the outermost.
fn blis_sizes(options: &str) -> Vec<u64> {
    let sandbox = Sandbox::with(&[("mm.c", MATMUL), ("blis.txt", BLIS)]);
    let report = sandbox.run(&format!("explore blis.txt mm.c -o out.c --json {options}")).exits(0).json();
    let sizes = Regex::new(r"by (\d+)").unwrap();
    sizes.captures_iter(report["shape"].as_str().unwrap()).map(|found| found[1].parse().unwrap()).collect()
}

#[test]
fn register_tiles_fill_the_registers_without_spilling() {
    for (vector_bytes, registers) in [(32, 16), (64, 32)] {
        let options = format!("--vector-bytes {vector_bytes} --registers {registers} --caches 32K,512K,16M --cores 2");
        let [.., columns, rows] = blis_sizes(&options)[..] else { panic!("five sizes") };
        assert_eq!(columns * 4 % vector_bytes, 0);
        let sums = rows * columns * 4 / vector_bytes;
        assert!(registers / 2 < sums && sums < registers, "{rows}x{columns} in {registers} registers");
    }
}

#[test]
fn tiles_grow_with_the_caches() {
    let code = "void kernel(int n, float a[n][n], float *x, float *y) {
      for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) y[j] += x[j] * i; }";
    let sandbox =
        Sandbox::with(&[("in.c", code), ("sketch.txt", "for j by {512, 4096} { for i { for j { y += _; } } }")]);
    let size = |caches| sandbox.run(&format!("explore sketch.txt in.c --arg n=100000 --caches {caches}")).exits(0);
    size("4K,8K,16K").prints(r"\+= 512");
    size("64K,1M,8M").prints(r"\+= 4096");
}

#[test]
fn the_list_and_the_code_do_not_depend_on_the_jobs() {
    let sketch = "function mm
        either { for i by {8, 16, 32} { ... for k by ? { for i { for k { simd for j { sum += _; } } } } ... } }
        or { parallel for i { ... } }";
    let sandbox = Sandbox::with(&[("mm.c", MATMUL), ("sketch.txt", sketch)]);
    let run = |jobs: usize| {
        let ran = sandbox.run(&format!("explore sketch.txt mm.c -o out.c --script out.star --top 3 --jobs {jobs}"));
        (ran.exits(0).prints(r"(?s)// 1\..*// 2\..*// 3\.").stdout, sandbox.read("out.c"), sandbox.read("out.star"))
    };
    assert_eq!(run(1), run(4));
}

#[test]
fn a_listed_alternative_is_a_sketch_for_itself() {
    let sketch = "for i by {4, 6} { for j by ? { for i { for j { ... } } } }";
    let sandbox = Sandbox::with(&[("mm.c", MATMUL), ("sketch.txt", sketch)]);
    let listed = sandbox.run("explore sketch.txt mm.c -o best.c --top 1").exits(0).stdout;
    sandbox.write("listed.txt", listed);
    assert_eq!(sandbox.run("explore listed.txt mm.c").exits(0).stdout, sandbox.read("best.c"));
}

#[test]
fn saturating_first_finds_the_same_program_in_a_larger_graph() {
    let sandbox = Sandbox::with(&[("mm.c", MATMUL), ("tvm.txt", include_str!("../../sketches/matmul-tvm.txt"))]);
    let run = |options| {
        let report = sandbox.run(&format!("explore tvm.txt mm.c -o out.c --json {options}")).exits(0).json();
        (report["steps"].clone(), report["egraph"]["nodes"].as_u64().unwrap())
    };
    let ((guided_steps, guided_nodes), (steps, nodes)) = (run(""), run("--unguided"));
    assert_eq!(guided_steps, steps);
    assert!(guided_nodes < nodes);
}

/// Three statements that may run in any order, in nests that the sketches cut, join and turn over.
const NESTS: &str = "void kernel(int n, float a[restrict][n], float b[restrict][n], float c[restrict][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      a[i][j] += 1;
      b[j][i] += 2;
    }
  for (int j = 1; j < n; j++)
    for (int i = 0; i < n - 1; i++) c[i][j] += 3;
}";

/// A sketch for the statements, with a loop for each pending header somewhere round each of them.
fn arrangement(statements: &[&str], pending: &[Vec<&str>], choices: &mut impl Iterator<Item = usize>) -> String {
    let choice = choices.next().unwrap_or_default();
    let open: Vec<usize> = (0..pending.len()).filter(|&index| !pending[index].is_empty()).collect();
    if statements.len() > 1 && (open.is_empty() || choice.is_multiple_of(3)) {
        let (first, rest) = statements.split_at(1 + choice / 3 % (statements.len() - 1));
        return arrangement(first, pending, choices) + &arrangement(rest, pending, choices);
    }
    let Some(&index) = open.get(choice / 3 % open.len().max(1)) else { return format!("{} += _; ", statements[0]) };
    let mut inner = pending.to_vec();
    let header = inner[index].remove(0);
    format!("{header} {{ {}}} ", arrangement(statements, &inner, choices))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn every_legal_shape_is_reached_and_then_left_alone(
        statements in Just(vec!["a", "b", "c"]).prop_shuffle(),
        rows in select(vec![vec!["for i"], vec!["for i by 4", "for i"], vec!["for i by 4", "for i by 2", "for i"]]),
        columns in select(vec![vec!["for j"], vec!["for j by 3", "for j"]]),
        choices in proptest::collection::vec(0..60usize, 16),
    ) {
        let sketch = arrangement(&statements, &[rows, columns], &mut choices.into_iter());
        let step = format!("explore({sketch:?})\n");
        let sandbox = Sandbox::with(&[("in.c", NESTS), ("once.star", &step), ("twice.star", &step.repeat(2))]);
        let steps = |script| sandbox.run(&format!("replay {script} in.c -o out.c --json")).exits(0).json()["steps"].clone();
        prop_assert_eq!(steps("once.star"), steps("twice.star"), "{}", sketch);
        sandbox.run("verify in.c out.c --function kernel --arg n=11").exits(0);
    }
}
