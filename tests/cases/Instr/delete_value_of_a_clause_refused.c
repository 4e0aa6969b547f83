// script: Instr.delete([cWriteVar("chunk")])
// expect: refuse
// says: dependence through `chunk`
void kernel(int *a) {
  int chunk = 0;
  chunk = 2;
#pragma omp parallel for schedule(static, chunk)
  for (int i = 0; i < 9; i++) a[i] = i;
}
