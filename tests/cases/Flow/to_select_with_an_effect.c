// script: Flow.to_select([cIf()])
// expect: refuse
// says: has an effect
void kernel(int k, int *a) {
  if (k++ > 0) a[k & 1] = 1; else a[k & 1] = 2;
}
