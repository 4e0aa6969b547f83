// script: Loop.tile(4, [nbMulti, cFor("i")], index="bi")
// script: Omp.parallel_for([nbMulti, cFor("bi")])
// shows: (?s)static inline int ot_apart.*GCC target.*#define ot_min
#ifdef __x86_64__
#pragma GCC push_options
#pragma GCC target("avx512f")
#endif
void wide(int n, float *a, const float *b) {
  for (int i = 0; i < n; i++) a[i] += b[i];
}
#ifdef __x86_64__
#pragma GCC pop_options
#endif
void kernel(int n, float *a, const float *b) {
  for (int i = 0; i < n; i++) a[i] -= b[i];
}
