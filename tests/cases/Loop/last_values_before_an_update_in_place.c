// script: Loop.last_values([cFor("i")])
// script: Omp.parallel_for([cFor("i")])
// shows: (?s)t = d \* d;.*omp parallel for
double kernel(int n, double *a) {
  double t = 0;
  for (int i = n; i > 0; i -= 3) {
    double d = a[i] - 1;
    t = d * d;
    a[i] = t;
  }
  return t;
}
