// script: Matrix.stack_copy([cFor("i")], var="y", copy_dims=1)
// expect: refuse
// says: `report`
void report(void);
void kernel(double *y) {
  for (int i = 0; i < 8; i++) {
    y[i] += 1;
    report();
  }
}
