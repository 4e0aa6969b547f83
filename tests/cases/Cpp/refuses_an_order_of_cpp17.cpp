// command: optimize
// expect: refuse
// says: the order in which C\+\+ evaluates
void kernel(int n, int *a) {
  for (int i = 0, k = 0; i < n; i++) a[k++] = k;
}
