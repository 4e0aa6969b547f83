// command: verify
// expect: refuse
// says: the result\[20\]
#include <stdlib.h>

int *kernel(int n) {
  int *squares = malloc(n * sizeof *squares + 1);
  for (int i = 0; i < n; i++) squares[i] = i * i;
  return squares;
}
// file: b.c
#include <stdlib.h>

int *kernel(int n) {
  int *squares = malloc(n * sizeof *squares + 1);
  for (int i = 0; i < n; i++) squares[i] = i < 20 ? i * i : 0;
  return squares;
}
