// script: Matrix.local_name_tile([cFor("i")], var="a", tile=[(2, 6)])
// expect: refuse
// says: `i - 1` is not proved to be at least `2` and below `6`
void kernel(float *a) {
  for (int i = 2; i < 6; i++) a[i] += a[i - 1];
}
