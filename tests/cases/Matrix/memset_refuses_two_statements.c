// script: Matrix.memset([cFor("i")])
// expect: refuse
// says: not one plain assignment
void kernel(int n, int *a, int *b) {
  for (int i = 0; i < n; i++) {
    a[i] = 0;
    b[i] = 0;
  }
}
