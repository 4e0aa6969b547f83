// sketch: for i by 4 { for j by 16 { stage c for k { unroll for i { simd for j { c += _; } } } } }
// flags: --vector-bytes 32
// shows: /\* OptiTrust: tiles of 4 i and 16 j; buffers for c; j in vectors
// shows: ot_float8 c_copy\[4\]\[2\]
// shows: c_copy\[iu\]\[jv\] \+= a\[\(bi \+ iu\) \* n \+ k\] \* \*\(const ot_float8 \*\)&b\[k \* n \+ bj \+ 8 \* jv\]
void kernel(int n, float *c, const float *a, const float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}
