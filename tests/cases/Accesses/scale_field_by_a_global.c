// script: options(fp="relaxed")
// script: Accesses.scale([cTypDef("body")], field="speed", factor="unit")
// expect: refuse
// says: must be a constant
static double unit;
typedef struct { double pos, speed; } body;
static void move(body *b) { b->pos += b->speed; }
double kernel(double x) {
  unit = 8;
  body b = {x, 3};
  move(&b);
  return b.pos;
}
