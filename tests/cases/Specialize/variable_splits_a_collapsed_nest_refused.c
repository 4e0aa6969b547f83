// script: Specialize.variable("k", 1, [cFor("j")])
// expect: refuse
// says: would change what `#pragma omp parallel for collapse\(2\)` governs
void kernel(int k, int *a) {
#pragma omp parallel for collapse(2)
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 4; j++) a[i * 4 + j] = k;
}
