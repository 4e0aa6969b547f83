// script: Matrix.local_name([cFor("i")], var="a", into="own")
// expect: refuse
// says: could touch cells that the code does not
void kernel(int n, int q, float *a) {
  if (q > 0)
    for (int i = 0; i < n; i++) a[i / q] += 1;
}
