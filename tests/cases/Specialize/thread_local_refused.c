// script: Specialize.variable("g", 1, [cFor("i")])
// expect: refuse
// says: the thread-local `g`
_Thread_local int g;
void kernel(int *restrict a) {
#pragma omp parallel for
  for (int i = 0; i < 9; i++) a[i] = g;
}
