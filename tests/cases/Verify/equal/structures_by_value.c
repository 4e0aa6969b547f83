// command: verify
// shows: is proved equal
typedef struct { double x, y; int tag; } point;

void kernel(int n, point *p, point by) {
  for (int i = 0; i < n; i++) p[i].x += by.x, p[i].y += by.y;
}
// file: b.c
typedef struct { double x, y; int tag; } point;

static point moved(point a, point b) { return (point){.x = a.x + b.x, .y = a.y + b.y, .tag = a.tag}; }

void kernel(int n, point *p, point by) {
  for (int i = 0; i < n; i++) p[i] = moved(p[i], by);
}
