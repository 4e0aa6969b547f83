// script: Struct.reveal_field("items", [cTypDef("chunk")])
// expect: refuse
// says: `items` escapes: its address is taken
typedef struct { double x, y; } vect;
typedef struct { vect items[2]; } chunk;
double kernel(void) {
  chunk c = {{{1, 2}, {3, 4}}};
  vect *v = &c.items[1];
  return v->x;
}
