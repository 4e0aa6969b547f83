// script: Variable.reuse("p[i].speed", [cVarDef("speed")])
// script: Variable.reuse("p[i].pos", [cVarDef("pos")])
// lacks: double (speed|pos) =
typedef struct { double pos, speed; } particle;
void kernel(int n, particle *p, double dt) {
  for (int i = 0; i < n; i++) {
    double speed = p[i].speed + dt;
    double pos = p[i].pos + dt * speed;
    p[i].pos = pos;
    p[i].speed = speed;
  }
}
