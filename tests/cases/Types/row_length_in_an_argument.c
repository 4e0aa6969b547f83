// script: Function.inline([cCall("narrowed")])
// shows: long distance = 
#include <stdio.h>
int width = 4;
static long narrowed(long distance) {
  width = 1;
  return distance;
}
long kernel(int *x) {
  long found = narrowed(((int (*)[width])x)[1] - x);
  return found;
}
int main(void) {
  int x[8] = {0};
  printf("%ld\n", kernel(x));
}
