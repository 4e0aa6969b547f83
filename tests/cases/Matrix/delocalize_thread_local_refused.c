// script: Matrix.delocalize("s", [cFor("t")], dim=2)
// expect: refuse
// says: atomic or thread-local
_Thread_local int s;
void kernel(void) {
  for (int t = 0; t < 2; t++) {
#pragma omp parallel for
    for (int i = 0; i < 9; i++) s += 1;
  }
}
