// script: Loop.swap([cFor("i")])
#include <stdio.h>
static void kernel(int n, const int *width, float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < *width; j++)
      a[j] += i;
}
int main(void) {
  float a[3] = {0};
  int width = 3;
  kernel(0, NULL, NULL);
  kernel(4, &width, a);
  printf("%g %g\n", a[0], a[2]);
}
