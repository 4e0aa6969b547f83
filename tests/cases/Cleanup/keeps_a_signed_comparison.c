// script: Rewrite.equiv_at("long k; ==> k == k + 0", [cFor("i"), dForStop])
// script: Arith.simpl([cArrayWrite("a"), dRHS])
// script: Cleanup.std()
// shows: i < \(long\)n
// args: n=3
void kernel(int *a, unsigned n) {
  for (int i = -2; i < (long)n; i++) a[i + 2] = i * 1;
}
