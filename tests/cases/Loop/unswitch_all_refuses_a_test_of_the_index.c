// script: Loop.unswitch_all([cFor("i")])
// expect: refuse
// says: no loop with a test that stays the same
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++)
    if (i % 2) a[i] = 0;
}
