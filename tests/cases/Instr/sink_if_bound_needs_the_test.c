// script: Instr.sink_if([cIf()])
// expect: refuse
// says: might trap
void kernel(int n, int parts, double *a) {
  if (parts > 0)
    for (int j = 0; j < n / parts; j++) a[j] = 0;
}
