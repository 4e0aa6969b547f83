// command: optimize
// expect: refuse
// says: it initialises `first`
void kernel(int n, float *a) {
  static const int first = n;
  for (int i = 0; i < n; i++) a[i] = first;
}
