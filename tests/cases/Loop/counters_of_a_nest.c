// script: Loop.normalize([cWhile()])
// script: Omp.parallel_for([cFor("i")])
// shows: omp parallel for
void kernel(int n, const float *a, const float *b, float *c) {
  int i, j, k, at = 0;
  for (i = 0; i < n; i++, a += n)
    for (j = 0; j < n; j++) {
      const float *row = a, *column = b + j;
      float sum = 0;
      for (k = n; k > 0; k--) { sum += *row++ * *column; column += n; }
      c[at++] = sum;
    }
}
