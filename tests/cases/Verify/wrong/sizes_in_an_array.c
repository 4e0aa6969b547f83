// command: verify
// expect: refuse
// says: dims\[0\]=
void kernel(const int *dims, float *a) {
  for (int i = 0; i < dims[0] * dims[1]; i++) a[i] += 1;
}
// file: b.c
void kernel(const int *dims, float *a) {
  for (int i = 0; i < dims[0] * dims[1]; i++) a[i] += i < 300;
}
