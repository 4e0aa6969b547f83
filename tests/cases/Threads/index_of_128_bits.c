// script: Omp.simd([cFor("i")])
// expect: refuse
// says: integers of up to 64 bits
void kernel(float *a) {
  for (__int128 i = 0; i < 9; i++) a[i] += 1;
}
