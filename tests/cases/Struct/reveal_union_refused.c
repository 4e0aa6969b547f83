// script: Struct.reveal_field("items", [cTypDef("chunk")])
// expect: refuse
// says: escapes through a union
typedef struct { double x, y; } vect;
typedef struct { vect items[2]; } chunk;
typedef union { chunk c; double flat[4]; } view;
double kernel(void) {
  view v = {{{{1, 2}, {3, 4}}}};
  return v.flat[1];
}
