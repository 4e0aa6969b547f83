// script: Loop.tile(4, [cFor("i")], index="bi")
// expect: refuse
// says: not a counted loop
void kernel(unsigned long n, float *a) {
  for (unsigned long i = 1; i + 2 < n; i++)
    if (a[i] > 0) i = -2;
}
