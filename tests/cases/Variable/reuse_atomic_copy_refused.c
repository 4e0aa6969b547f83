// script: Variable.reuse("*p", [cVarDef("t")])
// expect: refuse
// says: would break an atomic statement
void kernel(int *p, int x) {
  int t = x;
  t += 1;
#pragma omp atomic write
  *p = t;
}
