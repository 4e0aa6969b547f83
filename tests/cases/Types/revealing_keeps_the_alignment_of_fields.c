// script: Struct.reveal_field("pos", [cTypDef("item")])
// shows: float lanes\[3\] __attribute__\(\(aligned\(16\)\)\)
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
typedef struct { float x, y; } pair;
typedef struct { pair pos; _Alignas(16) float lanes[3]; } item;
int main(void) {
  item *p = calloc(1, sizeof(item));
  p->pos.x = 1;
  printf("%g %d\n", p->pos.x, (int)((uintptr_t)p->lanes % 16));
  free(p);
}
