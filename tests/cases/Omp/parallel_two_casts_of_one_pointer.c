// script: Omp.parallel_for([cFor("i")])
// flags: --assume-no-alias
// expect: refuse
// says: would have to be apart from itself
void kernel(int n, void *x) {
  for (int i = 1; i < n; i++) ((double *)x)[i] = ((double *)x)[i - 1] + 1;
}
