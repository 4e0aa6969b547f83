// script: If.elim_false([cIf()])
// expect: refuse
// says: not proved to be always false
void kernel(unsigned n, float *a) {
  for (unsigned i = 0; i < n; i++)
    if (i - 1 > i) a[i] = 0;
}
