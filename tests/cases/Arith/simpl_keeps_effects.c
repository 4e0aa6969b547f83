// script: Arith.simpl([cFunDef("kernel")])
// shows: next\(\) \* 0
// shows: sensor - sensor
// shows: next\(\) \+ x
#include <stdio.h>
static int calls;
static volatile int sensor = 3;
static int next(void) { return ++calls; }
int kernel(int x) {
  int a = next() * 0;
  int b = sensor - sensor;
  return a + b + (next() + (x * 1 + 0));
}
int main(void) {
  int result = kernel(5);
  printf("%d %d\n", result, calls);
}
