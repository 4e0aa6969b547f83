// script: Loop.elim_counters([cFor("i")])
// expect: refuse
// says: no local variable advances
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) { *a = 1; a += i; }
}
