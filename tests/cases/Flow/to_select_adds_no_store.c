// script: Flow.to_select([cIf()])
// expect: refuse
// says: would be stored also
void kernel(int n, int m, float *a) {
  for (int i = 0; i < n; i++)
    if (i < m) a[i] = 0;
}
