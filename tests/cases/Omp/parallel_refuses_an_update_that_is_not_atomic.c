// script: Instr.set_atomic([occFirst, cArrayWrite("bins")])
// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: several iterations accumulate
void kernel(int n, int *bins) {
  for (int i = 0; i < n; i++) {
    bins[i % 4] += 1;
    bins[i % 3] += 2;
  }
}
