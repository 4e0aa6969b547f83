// script: Loop.elim_swap([cFor("t")])
// expect: refuse
// says: do not soon come back
void kernel(int steps, int n, int *a, int *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++) b[i] = a[i + 1] / 2;
    int *spare = b;
    b = spare;
    a = b;
  }
}
