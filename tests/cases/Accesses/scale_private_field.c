// script: options(fp="relaxed")
// script: Accesses.scale([nbMulti, cOr([[cFieldRead("speed")], [cFieldWrite("speed")]])], factor="STEP")
// shows: n->speed / STEP
#include <stdio.h>
static const double STEP = 0.25;
typedef struct node { struct node *next; double speed; } node;
static double total(const node *n) { return n ? n->speed + total(n->next) : 0; }
static void push(node *n) { n->next->speed += 2; }
int main(void) {
  node last = {NULL, 3}, first = {&last, 5};
  push(&first);
  printf("%g\n", total(&first));
}
