// sketch: when pitch == 3
// sketch: normalize then simd for i { ... }
// shows: pitch == 3
// shows: ot_has_vectors\(
void kernel(int n, int pitch, const float *a, float *to) {
  for (int i = 0; i < n; i++) {
    to[0] = a[i];
    to[2] = -a[i];
    to += pitch;
  }
}
