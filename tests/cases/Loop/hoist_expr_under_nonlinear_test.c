// script: Loop.hoist_expr("kept", [cArrayRead("b")], dest=[tBefore, cFor("i")])
// expect: refuse
// says: may trap where the code does not compute it
void kernel(int n, int q, float *a, const float *b) {
  for (int i = 0; i < n; i++)
    if (i / (q + 1) < 2) a[i] = b[i];
}
