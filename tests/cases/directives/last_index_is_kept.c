// script: Loop.tile(8, [cFor("i")])
// shows: bi \+= 8
int kernel(int *a) {
  int i;
#pragma omp parallel for lastprivate(i)
  for (i = 0; i < 30; i++) a[i] = i;
  return i;
}
