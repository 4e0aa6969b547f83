// script: Omp.simd([cFor("j")])
// flags: --vector-bytes 32
// shows: (?s)ot_float8.*ot_float4.*ot_float2
// lacks: omp simd
void kernel(int n, float s, float y[restrict][15], const float x[restrict][15]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 15; j++) {
      float t = s;
      for (int k = 0; k < 3; k++) t = -t * x[i][j] + k;
      y[i][j] /= t;
    }
}
