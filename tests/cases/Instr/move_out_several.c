// script: Instr.move_out([nbMulti, cVarDefs(["u", "v"])], dest=[tFirst, cFunBody("kernel")])
// shows: v = u \+ 1;\s+a\[0\] = 0;
void kernel(int n, double x, double *a) {
  a[0] = 0;
  for (int i = 0; i < n; i++)
    if (i % 2) {
      const double u = x * x;
      const double v = u + 1;
      a[i] += v;
    }
}
