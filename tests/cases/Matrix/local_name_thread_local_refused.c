// script: Matrix.local_name([cFor("i")], var="g")
// expect: refuse
// says: the thread-local `g`
_Thread_local int g[2];
void kernel(int *restrict a) {
#pragma omp parallel for
  for (int i = 0; i < 9; i++) a[i] = g[0];
}
