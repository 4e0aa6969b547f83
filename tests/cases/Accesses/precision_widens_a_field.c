// script: Accesses.precision("double", [cTypDef("body")], fields=["mass", "pos"])
// shows: double mass;\s+double pos\[2\];
typedef struct { int id; float mass, pos[2]; } body;
static body made(double x) { return (body){1, x / 3, {x / 7, 0.1}}; }
double kernel(double x) {
  body b = made(x), copy;
  b.mass *= 1.1;
  b.pos[1]++;
  copy = b;
  const double y = copy.pos[0] = x / 9;
  return copy.mass * copy.pos[1] + made(y).mass + y;
}
