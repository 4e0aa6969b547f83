// script: options(fp="relaxed")
// script: Accesses.scale([cTypDef("body")], field="speed", factor=4)
// shows: b->speed / 4
typedef struct { double pos, speed; } body;
static double unit;
static void move(body *b) { b->pos += b->speed; }
double kernel(double x) {
  unit = 8;
  body b = {x, 3};
  move(&b);
  return b.pos;
}
