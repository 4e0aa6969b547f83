// script: Matrix.stage([cFor("i")], var="y")
// expect: refuse
// says: `report`
void report(void);
void kernel(int n, double *y) {
  for (int i = 0; i < n; i++) {
    y[i] += 1;
    report();
  }
}
