// script: Matrix.stage([cFor("i")], var="len", into="L")
// expect: refuse
// says: `len`
void kernel(int n, const int *restrict mask, const int *restrict len, double *restrict y) {
  for (int i = 0; i < n; i++)
    if (mask[i])
      for (int j = 0; j < len[i]; j++) y[i] += j;
}
