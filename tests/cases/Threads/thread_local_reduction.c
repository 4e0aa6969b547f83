// script: Omp.simd([cFor("i")])
// expect: refuse
// says: no reduction into the thread-local `total`
_Thread_local unsigned total;
void kernel(int n, const unsigned char *restrict a) {
  for (int i = 0; i < n; i++) total += a[i];
}
