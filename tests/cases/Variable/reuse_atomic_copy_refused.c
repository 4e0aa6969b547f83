// script: Variable.reuse("*p", [cVarDef("t")])
// expect: refuse
// says: omp atomic write
void kernel(int *p, int x) {
  int t = x;
  t += 1;
#pragma omp atomic write
  *p = t;
}
