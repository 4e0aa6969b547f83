// script: Loop.reverse([cFor("i")])
// flags: --cflags '-isystem vendor'
// expect: refuse
// says: conj
#include <french.h>
void kernel(int n, int *restrict a) {
  for (int i = 0; i < n; i++) a[i] = conj(abs(a[i]));
}
// file: vendor/french.h
#include <stdlib.h>
int conj(int verb);
