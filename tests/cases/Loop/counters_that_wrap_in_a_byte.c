// script: Loop.elim_counters([cFor("i")])
// expect: refuse
// says: no local variable advances
void kernel(int n, unsigned char at, float *a) {
  for (int i = 0; i < n; i++) a[at++] += 1;
}
