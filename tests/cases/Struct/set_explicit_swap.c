// script: Struct.set_explicit([nbMulti, cWrite(typ="vect")])
// shows: next
// shows: b->y = a->y;
typedef struct { double x, y; } vect;
void kernel(vect *a, vect *b) {
  *a = (vect){a->y, a->x};
  *b = *a;
}
