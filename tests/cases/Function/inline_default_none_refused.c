// script: Function.inline([cCall("offset")])
// expect: refuse
// says: would have to list `g`
int g = 2;
static int offset(int x) { return x + g; }
void kernel(int *a) {
#pragma omp parallel for default(none) shared(a)
  for (int i = 0; i < 9; i++) a[i] = offset(i);
}
