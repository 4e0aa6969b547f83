// script: Struct.to_variables([cVarDef("p")], deep=True)
// shows: pPosX
// lacks: particle p =
typedef struct { double x, y; } vect;
typedef struct { vect pos; int id; } particle;
static vect turned(vect v) { return (vect){-v.y, v.x}; }
static particle first(const particle *a) { return a[0]; }
void kernel(particle *a) {
  particle p = first(a);
  p.pos = turned(p.pos);
  p.pos = (vect){p.pos.y, p.pos.x};
  p.id = sizeof p;
  a[1] = p;
}
