// script: Omp.parallel_for([cFor("i")])
// shows: ot_apart\(.*&scale
void kernel(int n, float *a, const float &scale) {
  for (int i = 0; i < n; i++) a[i] *= scale;
}
