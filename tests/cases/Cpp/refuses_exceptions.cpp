// command: optimize
// expect: refuse
// says: it uses exceptions
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) if (a[i] < 0) throw i;
}
