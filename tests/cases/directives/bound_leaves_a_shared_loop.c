// script: Variable.bind("stop", [cFor("i"), dForStop])
// shows: stop = n / 2;\s*#pragma omp for
void kernel(int n, int *a) {
#pragma omp parallel
  {
#pragma omp for
    for (int i = 0; i < n / 2; i++) a[i] = i;
  }
}
