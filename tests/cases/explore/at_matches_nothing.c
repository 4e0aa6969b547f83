// sketch: at [cFor("t")]
// sketch: for i by 4 { ... }
// expect: refuse
// says: cFor\("t"\)
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] = i;
}
