// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: `bins`
void kernel(int n, const unsigned char *restrict pixels, int *restrict bins) {
  for (int i = 0; i < n; i++)
    bins[pixels[i]]++;
}
