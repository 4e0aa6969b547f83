// script: Omp.parallel_for([cFor("i")], reduction="+:total", trust="the order of a sum does not matter")
// expect: refuse
// says: the reduction into `total` is named by code that cannot be rewritten
int kernel(int n, const int *a) {
  int total = 0;
  for (int i = 0; i < n; i++) {
    total += a[i];
    __asm__("" : "+r"(total));
  }
  return total;
}
