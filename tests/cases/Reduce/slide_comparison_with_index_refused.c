// script: Reduce.slide([cFor("k")])
// expect: refuse
// says: does not move by one term
void kernel(int n, const float *restrict a, int *restrict b) {
  for (int i = 0; i < n; i++) {
    int s = 0;
    for (int k = 0; k < 3; k++) s += a[i + k] > k;
    b[i] = s;
  }
}
