// script: Function.insert("static int turned(int n, int lanes, int cell, int k) { return (cell + k) % n * lanes + k; }", [tBefore, cFunDef("count")])
// script: Matrix.delocalize("bins", [cFor("i")], into="lanes", dim=4, index="k", indices=["b"], acc="total", ops=("0", "+"), alloc_instr=[cVarDef("bins")], last=True)
// script: Specialize.any("k", [cAny])
// script: Matrix.biject("turned", [cVarDef("lanes")], trust="a rotation of each lane")
// shows: turned\(size, 4, next\(i \+ k\), k\)
// shows: lanes\[4L \* b \+ k\] = 0
#include <stdio.h>
#include <stdlib.h>
static int size;
static int next(int i) { return i * 3 % size; }
static void count(void) {
  int *bins = calloc(size, sizeof(int));
  if (!bins) return;
  for (int i = 0; i < 100; i++)
    for (int k = 0; k < 4; k++) bins[next(i + k)] += i;
  for (int b = 0; b < size; b++) printf("%d\n", bins[b]);
  free(bins);
}
int main(void) {
  size = 7;
  count();
}
