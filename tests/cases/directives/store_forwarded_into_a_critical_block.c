// script: Instr.read_last_write([cArrayRead("a")])
// expect: refuse
// says: older value
void kernel(int *restrict a, int *restrict b) {
  a[0] = 1;
#pragma omp critical
  { b[0] = a[0]; }
}
