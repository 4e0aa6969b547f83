// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: if \(ot_has_vectors\(32\)
// args: n=19 k=3
void kernel(int n, int k, const float *a, const float *centres, int *label) {
  for (int i = 0; i < n; i++) {
    float best = 1e30f;
    int at = -1;
    for (int c = 0; c < k; c++) {
      float distance = (a[i] - centres[c]) * (a[i] - centres[c]);
      if (distance < best) { best = distance; at = c; }
    }
    label[i] = at;
  }
}
