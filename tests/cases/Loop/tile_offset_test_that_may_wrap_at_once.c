// script: Loop.tile(4, [cFor("i")], index="bi")
// expect: refuse
// says: not a counted loop
void kernel(unsigned n, unsigned d, float *a) {
  for (unsigned i = 1; i + d < n; i++) a[i] = 0;
}
