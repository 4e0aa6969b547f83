// script: Struct.set_explicit([nbMulti, cWrite(typ="node")])
// shows: \.cells\[k\] =
#include <stdio.h>
typedef struct { int next, value, cells[3]; } node;
int main(void) {
  node a[3] = {{0, 1, {1, 2, 3}}, {2, 5, {4, 5, 6}}, {1, 7, {7, 8, 9}}};
  int n = 1;
  a[a[0].next] = a[1];
  a[n++] = (node){.value = 4};
  a[2] = a[a[2].next];
  for (int i = 0; i < 3; i++) printf("%d %d %d %d\n", n, a[i].next, a[i].value, a[i].cells[2]);
}
