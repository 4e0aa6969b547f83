// command: optimize
// expect: refuse
// says: `square`, which is a template
template <class T> T square(T x) { return x * x; }
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] = square(a[i]);
}
