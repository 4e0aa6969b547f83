// script: Function.inline([cCall("offset")])
// expect: refuse
// says: each thread has a `g` of its own
int g = 2;
static int offset(int x) { return x + g; }
void kernel(int *a) {
#pragma omp parallel for private(g)
  for (int i = 0; i < 9; i++) {
    g = 5;
    a[i] = offset(i) + g;
  }
}
