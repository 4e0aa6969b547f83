// script: Omp.adopt([cFor("i")])
// expect: refuse
// says: `s` is private, but values may flow through it
unsigned kernel(const unsigned *a) {
  unsigned s = 3;
#pragma omp parallel for reduction(| : s)
  for (int i = 0; i < 64; i++) s += a[i];
  return s;
}
