// script: Omp.parallel_for([cFor("t")])
// shows: omp parallel for
void kernel(int rows, int width, int heads, float *out) {
  if (heads < 1 || width < 0) return;
  int slice = width / heads;
  for (int t = 0; t < rows; t++)
    for (int h = 0; h < heads; h++)
      for (int i = 0; i < slice; i++) out[t * width + h * slice + i] = 2 * out[t * width + h * slice + i] + t;
}
