// script: Reduce.slide([cVarDef("s")])
// expect: refuse
// says: does not move by one
void kernel(int n, const unsigned *restrict in, unsigned *restrict out) {
  for (int i = 0; i < n; i++) {
    unsigned s = 0;
    for (int k = 0; k < 4; k++) s += in[i + k] * k;
    out[i] = s;
  }
}
