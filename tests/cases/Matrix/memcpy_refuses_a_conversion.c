// script: Matrix.memcpy([cFor("i")])
// expect: refuse
// says: not a cell of the type
void kernel(int n, float *a, const int *b) {
  for (int i = 0; i < n; i++) a[i] = b[i];
}
