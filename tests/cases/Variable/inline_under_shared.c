// script: Variable.inline([cVarDef("t")])
// shows: a\[i\] = s
void kernel(int s, int *a) {
  const int t = s;
#pragma omp parallel for shared(s, a)
  for (int i = 0; i < 4; i++) a[i] = t;
}
