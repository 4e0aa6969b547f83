// script: Loop.tile(4, [cFor("i")], index="bi")
// shows: omp parallel for if\(!omp_in_parallel\(\)\)\s+for \(long bi
int omp_in_parallel(void);
void kernel(int n, float *restrict a) {
#pragma omp parallel for if(!omp_in_parallel())
  for (int i = 0; i < n; i++) a[i] += 1;
}
