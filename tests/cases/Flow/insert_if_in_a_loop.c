// script: Flow.insert_if("i % 2 == 0", [cIf()], mark_else="odd")
// script: Instr.set_atomic([cMark("odd"), cArrayWrite("a")])
// shows: else if [^}]*omp atomic
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) {
    // Only positive cells count.
    if (a[i] > 0) a[i] -= 1;
  }
}
