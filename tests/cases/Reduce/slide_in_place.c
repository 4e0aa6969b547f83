// script: Reduce.slide([cVarDef("s")])
// expect: refuse
// says: changes it or its terms
void kernel(int n, unsigned *a) {
  for (int i = 0; i < n; i++) {
    unsigned s = 0;
    for (int k = 0; k < 4; k++) s += a[i + k];
    a[i + 1] = s;
  }
}
