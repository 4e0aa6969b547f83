// script: Loop.tile(8, [cFor("i")])
// shows: #pragma omp parallel for reduction\(\+:sum\)
// shows: bi \+= 8
unsigned kernel(int n, unsigned scale, unsigned *restrict a, const unsigned *restrict b) {
  int i, j;
  unsigned t, sum = 5;
#pragma omp parallel for private(j, t) firstprivate(scale, b) reduction(+ : sum) default(none) shared(a, n)
  for (i = 0; i < n; i++) {
    t = 0;
    for (j = 0; j < 3; j++) t += b[i + j] * scale;
    a[i] = t;
    sum += t;
  }
  return sum;
}
