// script: Instr.duplicate([cFor("i")])
void kernel(int n, double *a, const double *b) { for (int i = 0; i < n; i++) { double t = b[i]; a[i] = t * t; } }
