// script: Matrix.store_in([cFor("i")], var="s", into="c")
// expect: refuse
// says: may not be reached
void check(int i);
double kernel(int n) {
  double c[3] = {0};
  for (int i = 0; i < n; i++) {
    double s = 1;
    check(i);
    c[i] = s;
  }
  return c[0];
}
