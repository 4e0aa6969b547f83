// sketch: planes q
// expect: refuse
// says: no loop uses `q`
typedef struct { double x, y; } point;
void kernel(int n, point *p) {
  for (int i = 0; i < n; i++) p[i].x += p[i].y;
}
