// script: Matrix.local_name_tile([cFor("i")], var="a", tile=[(0, 2), (0, 4)])
// expect: refuse
// says: `tile` has 2 dimensions
void kernel(float *a) {
  for (int i = 0; i < 8; i++) a[i] += 1;
}
