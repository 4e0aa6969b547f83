// script: Struct.aos_to_soa([cVarDef("a")])
// shows: double aPosX\[2\]\[3\]
// shows: aMass\[i\]\[j\]
typedef struct { double x, y; } vect;
typedef struct { vect pos; float mass; } body;
void kernel(body *out, double s) {
  body a[2][3] = {{{{1, 2}, 3}, {{s, 5}, 6}}};
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 3; j++) {
      a[i][j].pos.y += a[i][j].mass;
      out[i * 3 + j] = a[i][j];
    }
}
