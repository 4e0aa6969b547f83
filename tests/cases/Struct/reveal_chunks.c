// script: Struct.reveal_fields(["speed", "pos"], [cTypDef("particle")])
// script: Struct.reveal_field("items", [cTypDef("chunk")])
// shows: double itemsPosX\[CHUNK_SIZE\];
// shows: c->itemsPosX\[i\] \+= c->itemsSpeedX\[i\];
// shows: /\* untouched \*/ static void  release
#include <stdio.h>
#include <stdlib.h>
#define CHUNK_SIZE 256
typedef struct { double x, y; } vect;
typedef struct { vect pos, speed; int id; } particle;
typedef struct chunk {
  struct chunk *next;
  int size;
  particle items[CHUNK_SIZE];
} chunk;
typedef struct { chunk *front; } bag;

static void push(bag *b, particle p) {
  if (b->front == NULL || b->front->size == CHUNK_SIZE) {
    chunk *c = (chunk *)malloc(sizeof(chunk));
    c->next = b->front;
    c->size = 0;
    b->front = c;
  }
  b->front->items[b->front->size++] = p;
}

/* untouched */ static void  release(chunk *c) {
  if (c) release(c->next);
  free(c);
}

int main(void) {
  bag b = {NULL};
  vect speed = {0.5, 2};
  for (int n = 0; n < 600; n++) push(&b, (particle){{n, -n}, speed, n});
  double sum = 0;
  for (chunk *c = b.front; c; c = c->next)
    for (int i = 0; i < c->size; i++) {
      c->items[i].pos.x += c->items[i].speed.x;
      const particle p = c->items[i];
      vect at = p.pos;
      sum += at.x * p.id + at.y;
    }
  release(b.front);
  printf("%.17g\n", sum);
}
