// script: Matrix.local_name([cFor("i")], var="a", into="own")
// expect: refuse
// says: could touch cells that the code does not
void kernel(int n, const float *a, float *b) {
  for (int i = 0; i < n; i++)
    if (i * i < n) b[i] = a[i];
}
