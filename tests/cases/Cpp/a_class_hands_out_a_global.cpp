// script: Omp.parallel_for([cFor("i")])
// shows: ot_apart\(.*&scale
static float scale = 2;
struct Handle { float &get() { return scale; } };
float *leak() { return &Handle().get(); }
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] *= scale;
}
