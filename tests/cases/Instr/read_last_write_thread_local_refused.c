// script: Instr.read_last_write([cReadVar("g")])
// expect: refuse
// says: the thread-local `g`
_Thread_local int g;
void kernel(int *restrict a) {
  g = 1;
#pragma omp parallel for
  for (int i = 0; i < 9; i++) a[i] = g;
}
