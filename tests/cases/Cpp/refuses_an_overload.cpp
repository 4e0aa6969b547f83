// command: optimize
// expect: refuse
// says: `twice`, which is overloaded
static float twice(float x) { return 2 * x; }
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] = twice(a[i]);
}
double twice(double x) { return x + x; }
