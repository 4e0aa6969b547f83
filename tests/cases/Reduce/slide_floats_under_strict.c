// script: Reduce.slide([cVarDef("s")])
// expect: refuse
// says: --fp relaxed
void kernel(int n, int w, const float *restrict in, float *restrict out) {
  for (int i = 0; i < n; i++) {
    float s = 0;
    for (int k = i; k < i + w; k++) s += in[k];
    out[i] = s;
  }
}
