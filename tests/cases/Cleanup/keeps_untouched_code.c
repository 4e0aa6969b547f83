// script: Rewrite.equiv_at("int k; ==> k == k + 8 - 7 - 1 + 0 * k", [cArrayWrite("a"), cVar("i")])
// script: Arith.simpl([cArrayWrite("a"), dRHS])
// script: Cleanup.std()
// shows: a\[i\] = 2;
// shows: b\[ i \+ 0 \]  = 2 \* 1;
// shows: int spare;
// shows: if \(0\) b\[0\] = 3;
void kernel(int *a, int *b) {
  int spare;
  for (int i = 0; i < 8; i++) {
    a[i] = 1 + 1;
    b[ i + 0 ]  = 2 * 1;
    if (0) b[0] = 3;
  }
}
