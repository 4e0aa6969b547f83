// script: Loop.to_counted([cWhile()])
// expect: refuse
// says: may end early
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++, a++) {
    if (*a < 0) continue;
    *a = i;
  }
}
