// script: Matrix.delocalize("total", [cFor("i")], dim=2)
// expect: refuse
// says: threads share `total`
unsigned kernel(int n) {
  unsigned total = 0;
#pragma omp parallel for
  for (int round = 0; round < 9; round++)
    for (int i = 0; i < n; i++) {
#pragma omp critical
      total += 1;
    }
  return total;
}
