// sketch: function kernel
// sketch: for i by 16 { simd for i { y = _; } }
#define min(a, b) ((a) < (b) ? (a) : (b))
#define bi 3
#define a 2
typedef struct { float v[8]; } float8;
typedef int float16, float4;

void kernel(int n, float max, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) y[i] = x[i] * max + bi * a;
}
