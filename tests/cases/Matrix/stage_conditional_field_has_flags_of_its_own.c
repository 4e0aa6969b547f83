// script: Matrix.stage([cFor("t")], var="p")
// shows: p_copy_hits_written
typedef struct { float x; int hits; } probe;
void kernel(int n, probe *p) {
  for (int t = 0; t < 5; t++)
    for (int i = 0; i < n; i++) {
      p[i].x *= -1.5f;
      if (p[i].x > 1) p[i].hits = t;
    }
}
