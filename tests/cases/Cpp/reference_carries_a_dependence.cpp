// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: last|cell
void kernel(int n, float *a) {
  float last = 0;
  for (int i = 0; i < n; i++) {
    float &cell = last;
    a[i] += cell;
    cell = a[i];
  }
}
