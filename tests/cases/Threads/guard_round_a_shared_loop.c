// script: Loop.reverse([nbMulti, cFor("k")])
// script: Variable.inline([cVarDef("scale")])
// expect: refuse
// says: could take different sides of the run-time guard
void kernel(int n, float *a, float *own, const float *from) {
  const float shift = 1;
  const float scale = 2;
  for (int k = 0; k < n; k++) own[k] = from[k] * scale;
#pragma omp for
  for (int i = 0; i < n; i++) a[i] += shift * scale;
}
