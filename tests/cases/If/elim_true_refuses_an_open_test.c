// script: If.elim_true([cIf()])
// expect: refuse
// says: not proved to be always true
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++)
    if (i > 0) a[i] = 0;
}
