// script: Loop.swap([cFor("i")])
#include <limits.h>
#include <stdio.h>
static int kernel(int n, const int *a) {
  int total = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 2; j++)
      total += a[i * 2 + j];
  return total;
}
int main(void) {
  const int a[] = {INT_MAX, -INT_MAX, INT_MAX, -INT_MAX + 5};
  printf("%d\n", kernel(2, a));
}
