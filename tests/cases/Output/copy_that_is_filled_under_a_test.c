// script: Matrix.local_name([cFor("k")], var="u")
// cflags: -O2
// args: n=3 m=2 u=9
void kernel(int n, int m, unsigned *restrict u, float *restrict a) {
  for (int k = 1; k <= n; k++) {
    a[k] += 1;
    if (n > m) u[0] = u[1] * 5 + k;
  }
}
