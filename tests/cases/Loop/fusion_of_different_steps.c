// script: Loop.fusion([cFor("i")])
// expect: refuse
// says: differ in their steps
void kernel(int n, double *restrict a, double *restrict b) {
  for (int i = 0; i < n; i += 2)
    a[i] = i;
  for (int j = 1; j < n; j += 2)
    b[j] = j;
}
