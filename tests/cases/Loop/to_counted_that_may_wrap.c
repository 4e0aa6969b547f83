// script: Loop.to_counted([cWhile()])
// expect: refuse
// says: not known before the loop
void kernel(unsigned n, float *a) {
  while (n > 0) {
    *a++ += 1;
    n -= 4;
  }
}
