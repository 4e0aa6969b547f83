// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: if \(ot_has_vectors\(32\)
void kernel(int n, const float *a, int *count) {
  for (int i = 0; i < n; i++) {
    float z = a[i];
    int steps = 0;
    while (steps < 5 && z < 4) {
      z = z * z + a[i];
      steps++;
    }
    count[i] = steps;
  }
}
