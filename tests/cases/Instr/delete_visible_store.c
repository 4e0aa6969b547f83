// script: Instr.delete([cFor("i")])
// expect: refuse
// says: other code may see that
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] = 0;
  for (int j = 1; j < n; j++) a[j] = 1;
}
