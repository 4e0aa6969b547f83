// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: if \(ot_has_vectors\(32\)
int kernel(int n, const float *a, const short *b) {
  int total = 0, least = 99;
  for (int i = 0; i < n; i++)
    if (a[i] * a[i] > 0.25f) {
      total += b[i];
      least = i < least ? i : least;
    }
  return total + least;
}
