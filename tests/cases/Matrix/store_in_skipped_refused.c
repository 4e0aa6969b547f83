// script: Matrix.store_in([cFor("i")], var="sum", into="y")
// expect: refuse
// says: may not be reached
void kernel(int n, float *y, const float *a) {
  for (int i = 0; i < n; i++) {
    float sum = a[i];
    if (sum < 0) continue;
    y[i] = sum;
  }
}
