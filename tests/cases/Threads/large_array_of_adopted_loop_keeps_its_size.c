// script: Omp.adopt([cFor("i")])
// shows: ot_buffer_in
#include <stdio.h>
int main(void) {
  unsigned long y[4];
#pragma omp parallel for
  for (int i = 0; i < 4; i++) {
    int t[20000];
    for (int j = 0; j < 20000; j++) t[j] = i + j;
    y[i] = t[19999] + sizeof t;
  }
  printf("%lu %lu\n", y[0], y[3]);
}
