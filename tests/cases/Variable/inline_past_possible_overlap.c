// script: Variable.inline([cVarDef("t")])
void kernel(int n, float *a, const float *b) {
  float t = b[0];
  for (int i = 0; i < n; i++) a[i] = t + 1;
}
