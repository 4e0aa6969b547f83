// script: Specialize.variable("n", 4, [cFor("i")])
// expect: refuse
// says: might meet different copies
void kernel(int n, int *a) {
#pragma omp for
  for (int i = 0; i < 64; i++) a[i] = n;
}
