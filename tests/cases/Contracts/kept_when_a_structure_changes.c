// script: Struct.reveal_field("at", [cTypDef("bag")])
// script: Omp.parallel_for([cFunDef("fill"), cFor("i", body=[cCall("merge")])])
// shows: omp parallel for
#include <optitrust.h>
#include <stdio.h>
typedef struct { int x, y; } point;
typedef struct { point at; int *size; } bag;
static bag *bags;
static void merge(bag *into, bag *from) {
  __modifies("into ~> Bag, from ~> Bag");
  __admitted();
  *into->size += from->at.x;
}
static void show(const bag *b) { printf("%d\n", b->at.y); }
static void fill(void) {
  bag *next = calloc(2, sizeof(bag));
  next[1].at.x = 3;
  for (int i = 0; i < 2; i++) merge(&bags[i], &next[i]);
  show(next);
  free(next);
}
int main(void) {
  int sizes[2] = {0, 0};
  bag all[2] = {{{0, 0}, &sizes[0]}, {{0, 0}, &sizes[1]}};
  bags = all;
  fill();
  printf("%d %d\n", sizes[0], sizes[1]);
}
