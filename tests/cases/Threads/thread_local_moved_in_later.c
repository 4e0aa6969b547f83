// script: Omp.parallel_for([cFor("i")])
// script: Variable.inline([cVarDef("own")])
// expect: refuse
// says: in each thread|of its own
_Thread_local float gain;
void kernel(int n, float *restrict a) {
  const float own = gain;
  for (int i = 0; i < n; i++) a[i] *= own;
}
