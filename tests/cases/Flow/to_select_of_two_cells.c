// script: Flow.to_select([cIf()])
// expect: refuse
// says: do not assign the same cell
void kernel(float *a) {
  if (a[0] > 0) a[1] = 1; else a[2] = 2;
}
