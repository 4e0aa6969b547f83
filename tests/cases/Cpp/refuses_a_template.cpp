// command: optimize
// expect: refuse
// says: it is a template
template <class T> void kernel(int n, T *a) {
  for (int i = 0; i < n; i++) a[i] *= 2;
}
