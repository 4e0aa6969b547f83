// script: Loop.unroll([cFor("i")])
// expect: refuse
// says: 5000 copies are past the limit
void kernel(double *a) { for (int i = 0; i < 5000; i++) a[i] = 0; }
