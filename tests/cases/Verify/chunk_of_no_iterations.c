// command: verify
// expect: refuse
// says: chunk size that is not positive
void kernel(int *a) {
  for (int i = 0; i < 9; i++) a[i] = i;
}
// file: b.c
void kernel(int *a) {
  int chunk = 0;
#pragma omp parallel for schedule(static, chunk)
  for (int i = 0; i < 9; i++) a[i] = i;
}
