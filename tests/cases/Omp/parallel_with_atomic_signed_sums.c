// script: Instr.set_atomic([cArrayWrite("bins")], order="seq_cst")
// script: Omp.parallel_for([cFor("i")])
// shows: omp atomic seq_cst
int kernel(int n) {
  int bins[4] = {0};
  for (int i = 0; i < n; i++) bins[i % 4] = bins[i % 4] + (i - 9);
  return bins[1] - bins[2];
}
