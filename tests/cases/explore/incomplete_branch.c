// sketch: for i { if (_) { a = _; } }
// expect: refuse
// says: (?s)does not list all.*leaves this out
void kernel(int n, float *a, float *b) {
  for (int i = 0; i < n; i++)
    if (a[i] > 0) {
      a[i] = 0;
      b[i] = 1;
    }
}
