// script: Function.inline([cCall("leaf")])
// expect: refuse
// says: more of the stack
static double leaf(int d) {
  double t[5000];
  for (int j = 0; j < 5000; j++) t[j] = j * d;
  return t[d];
}
double kernel(int d) {
  if (d == 0) return 0;
  double x = leaf(d);
  return x + kernel(d - 1) / 2;
}
