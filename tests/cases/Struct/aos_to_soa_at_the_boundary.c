// script: Struct.aos_to_soa([cFunDef("kernel")], var="a")
// shows: aPosX\[i\] \+= aMass\[i\]
// shows: void kernel\(body \*a, int n, double \*total\)
// args: n=9
// args: n=0
typedef struct { double x, y; } vect;
typedef struct { vect pos; double mass; } body;
void kernel(body *a, int n, double *total) {
  for (int i = 0; i < n; i++) a[i].pos.x += a[i].mass;
  for (int i = 0; i < n; i++) *total += a[i].pos.y;
}
