// script: Matrix.memcpy([cFor("i")])
// expect: refuse
// says: between fixed bounds
void kernel(int n, int *a, const int *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) a[i * n + j] = b[i * n + j];
}
