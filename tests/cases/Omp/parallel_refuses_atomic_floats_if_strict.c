// script: Instr.set_atomic([cArrayWrite("bins")])
// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: --fp relaxed
void kernel(int n, float *bins) {
  for (int i = 0; i < n; i++) bins[i % 4] += 0.1f * i;
}
