// sketch: parallel for i by 4 { stage a as row
// sketch:   for i { for j by 8 { simd for j { y += _; } } } }
// flags: --vector-bytes 16
// shows: push_macro\("parallel"\)
// cflags: -Werror
#define parallel 1
#define simd(x) x
#define omp 2
#define aligned 3
#define vector_size(x) 4
#define may_alias 5
#define always_inline 6
#define inline static
#define unroll 7
#define omp_get_thread_num() 8
void kernel(int n, int m, const float *restrict a, float *restrict y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) y[i * m + j] += a[i * m + j] * parallel;
}
