// script: Struct.to_planes([cFor("t")], var="p")
// expect: refuse
// says: cannot be staged
typedef struct { double x, y; } point;
void move(point *p);
void kernel(int n, point *p) {
  for (int t = 0; t < 4; t++)
    for (int i = 0; i < n; i++) {
      p[i].x += p[i].y;
      move(&p[i]);
    }
}
