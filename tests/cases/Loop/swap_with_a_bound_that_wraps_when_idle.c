// script: Loop.swap([cFor("i")])
// shows: (?s)if \(.*for \(size_t j.*for \(size_t i
#include <stdio.h>
#include <stddef.h>

void kernel(size_t n, size_t m, double (*a)[8]) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < m - 1; j++) a[i][j] += i + j;
}

int main(void) {
  double a[3][8] = {{0}};
  kernel(0, 0, a);
  kernel(3, 8, a);
  for (int at = 0; at < 24; at++) printf("%g\n", a[at / 8][at % 8]);
}
