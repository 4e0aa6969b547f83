// script: Loop.unroll([cFor("i")])
// expect: refuse
// says: the local arrays would take \d+ KiB more of the stack
void use(double *);
void kernel(void) {
  for (int i = 0; i < 32; i++) {
    double t[100000];
    use(t);
  }
}
