// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: if \(ot_has_vectors\(32\)
typedef struct { float f[3]; int solid; } site;
void kernel(int n, const site *from, site *to) {
  for (int i = 0; i < n; i++) {
    const float *f = from[i].f;
    float weights[3] = {1, f[0] + 1, f[1] * 2};
    if (from[i].solid & 1) { to[i].f[0] = f[2]; continue; }
    for (int k = 0; k < 3; k++) to[i].f[k] = f[k] * weights[k];
  }
}
