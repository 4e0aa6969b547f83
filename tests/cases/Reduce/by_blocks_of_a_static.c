// script: Reduce.by_blocks([cFunDef("kernel"), cFor("i")])
// expect: refuse
// says: other code may see `at`
int kernel(int n, int *a) {
  int best = 0;
  static int at;
  for (int i = 0; i < n; i++)
    if (a[i] > best) {
      best = a[i];
      at = i;
    }
  return at + best;
}
