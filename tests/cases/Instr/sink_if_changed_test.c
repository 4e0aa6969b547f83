// script: Instr.sink_if([cIf()])
// expect: refuse
// says: same answer
void kernel(int n, int left, double *a) {
  if (left > 0) {
    left--;
    for (int j = 0; j < n; j++) a[j] = left;
  }
}
