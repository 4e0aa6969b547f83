// script: Loop.tile(4, [cFor("i")], index="bi")
// expect: refuse
// says: not a counted loop
void kernel(unsigned n) {
  unsigned i, *p = &i;
  for (i = 0; i + 2 < n; i++)
    if (i == 9) *p = -2;
}
