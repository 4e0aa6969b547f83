// script: Omp.adopt([cFor("i")])
// expect: refuse
// says: `k` is private, but values may flow through it
void kernel(int k, int *a) {
#pragma omp parallel for reduction(+ : k)
  for (int i = 0; i < 64; i++) a[i] = k;
}
