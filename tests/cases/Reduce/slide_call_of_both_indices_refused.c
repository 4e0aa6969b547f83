// script: Reduce.slide([cFor("k")])
// expect: refuse
// says: does not move by one term
static int times(int i, int k) {
  int r = 0;
  for (int j = 0; j < k; j++) r += i;
  return r;
}
void kernel(int n, int *restrict b) {
  for (int i = 0; i < n; i++) {
    int s = 0;
    for (int k = 0; k < 3; k++) s += times(i, k);
    b[i] = s;
  }
}
