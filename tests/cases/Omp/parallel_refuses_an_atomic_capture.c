// script: Instr.set_atomic([cVarDef("slot")])
// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: `Omp.parallel_for`: (?s:.*)size\+\+(?s:.*)in more than one iteration
void kernel(int n, int *a) {
  int size = 0;
  for (int i = 0; i < n; i++) {
    const int slot = size++;
    a[slot] = i;
  }
}
