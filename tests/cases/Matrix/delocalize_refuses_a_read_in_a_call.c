// script: Matrix.delocalize("bins", [cFor("i")], dim=4)
// expect: refuse
// says: dependence through
static int bins[4];
static int first(void) { return bins[0]; }
void kernel(int n) {
  for (int i = 0; i < n; i++) bins[i % 4] += first() + 1;
}
