// script: Matrix.memcpy([cFor("i")])
// expect: refuse
// says: `volatile`
void kernel(int n, int *a, volatile int *b) {
  for (int i = 0; i < n; i++) a[i] = b[i];
}
