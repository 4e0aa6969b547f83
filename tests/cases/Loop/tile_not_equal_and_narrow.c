// script: Loop.tile(5, [cFor("i")])
// script: Loop.tile(3, [cFor("c")])
void kernel(unsigned n, double *a) {
  for (unsigned i = 0; i != n; i++)
    for (unsigned char c = 0; c < 7; c++)
      a[i] += c;
}
