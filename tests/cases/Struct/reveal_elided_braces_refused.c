// script: Struct.reveal_field("items", [cTypDef("chunk")])
// expect: refuse
// says: escapes through an initialiser
typedef struct { double x, y; } vect;
typedef struct { vect items[2]; } chunk;
double kernel(void) {
  chunk c = {1, 2, 3, 4};
  return c.items[0].y;
}
