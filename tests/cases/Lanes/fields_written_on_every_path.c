// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: sizeof\(site\) == 20
// lacks: if \(mask
typedef struct { float f[5]; } site;
void kernel(int n, const int *solid, const site *a, site *b) {
  for (int i = 0; i < n; i++) {
    const float *in = a[i].f;
    float *out = b[i].f;
    if (solid[i] & 1) {
      out[0] = in[0]; out[1] = in[2]; out[2] = in[1]; out[3] = in[4]; out[4] = in[3];
      continue;
    }
    for (int k = 0; k < 5; k++) out[k] = 0.5f * in[k] + in[0];
  }
}
