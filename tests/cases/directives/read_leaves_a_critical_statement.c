// script: Variable.bind("old", [cArrayRead("b")])
// expect: refuse
// says: would change what `#pragma omp critical` governs
void kernel(int *a, int *b) {
#pragma omp critical
  a[0] = b[0] + 1;
}
