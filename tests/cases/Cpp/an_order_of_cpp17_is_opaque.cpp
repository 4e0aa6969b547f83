// script: Variable.bind("old", [cArrayRead("counts")])
// expect: refuse
// says: matches nothing
void kernel(int n, int *a, int *counts, int *ends) {
  for (int i = 0; i < n; i++) a[ends[0]++] = counts[0];
}
