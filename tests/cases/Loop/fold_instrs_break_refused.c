// script: Loop.fold_instrs([cIf()])
// expect: refuse
// says: jump
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) {
    if (a[0] > 0) break;
    if (a[1] > 0) break;
    a[2] += 1;
  }
}
