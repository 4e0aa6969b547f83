// script: Matrix.memset([cFor("i")])
// expect: refuse
// says: bytes are all alike
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = 1;
}
