// script: Loop.move_out([cVarDef("t")])
// expect: refuse
// says: `t`
void kernel(int n, float *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) { float t[2]; t[0] = a[i]; a[i] = t[0] * 2; }
}
