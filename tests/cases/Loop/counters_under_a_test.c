// script: Loop.elim_counters([cFor("i")])
// expect: refuse
// says: no local variable advances
void kernel(int n, float *to, const float *from) {
  for (int i = 0; i < n; i++)
    if (from[i] > 0) *to++ = from[i];
}
