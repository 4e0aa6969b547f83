// script: Variable.localize([cFor("i")])
double kernel(int n, const double *a) {
  int i, j = -1;
  double last = 0, carried = 0, t;
  for (i = n; i > 0; i -= 3) {
    for (j = 0; j < i; j++) {
      t = a[j];
      if (t > 0.5) last = t;
    }
    if (i % 2) continue;
    carried = carried * 0.5 + last;
  }
  return i + j + carried;
}
