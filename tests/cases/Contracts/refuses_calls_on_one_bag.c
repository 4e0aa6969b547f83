// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: dependence through `bags`
#include <stdio.h>
#include <optitrust.h>

typedef struct { int size, *items; } bag;
void push(bag *b, int item) __contract(__modifies("b ~> Bag"));

void kernel(int n, bag *bags) {
  for (int i = 0; i < n; i++) push(&bags[i / 2], i);
}

void push(bag *into, int item) { into->items[into->size++] = item; }

int main(void) {
  static int items[4][4];
  bag bags[4];
  int k;
  for (k = 0; k < 4; k++) bags[k] = (bag){0, items[k]};
  kernel(4, bags);
  for (k = 0; k < 4; k++) printf("%d %d\n", bags[k].size, items[k][0]);
  return 0;
}
