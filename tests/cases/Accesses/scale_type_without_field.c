// script: options(fp="relaxed")
// script: Accesses.scale([cTypDef("body")], factor=4)
// expect: unusable
// says: give the `field`
typedef struct { double pos, speed; } body;
static double unit;
static void move(body *b) { b->pos += b->speed; }
double kernel(double x) {
  unit = 8;
  body b = {x, 3};
  move(&b);
  return b.pos;
}
