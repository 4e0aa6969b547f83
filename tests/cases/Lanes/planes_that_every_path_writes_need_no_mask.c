// script: Struct.to_planes([cFor("t")], var="a")
// script: Omp.simd([cFor("t"), cFor("x")])
// flags: --vector-bytes 32
// shows: &aF\[1\]\[y\]\[x\w*\] = aF_cells
// lacks: _under_
typedef struct { float f[2]; } site;
void kernel(int h, int w, const int *solid, site *a) {
  for (int t = 0; t < 3; t++)
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) {
        float *f = a[y * w + x].f;
        if (solid[x] > 0) {
          f[0] = f[1];
          f[1] = 2;
          continue;
        }
        for (int k = 0; k < 2; k++) f[k] = 0.5f * f[k] + k;
      }
}
