// script: Loop.tile(4, [cFor("i")], index="bi")
// expect: refuse
// says: not a counted loop
void note(unsigned *offset);
void kernel(unsigned n, unsigned d) {
  unsigned *p = &d;
  for (unsigned i = 0; i + d < n; i++) note(p);
}
