// sketch: simd for i { for step { ... } }
// flags: --vector-bytes 32
// shows: if \(0 < steps\)
typedef struct { float x, y, vx, vy; } particle;
void kernel(int steps, int n, particle *p, float dt) {
  for (int step = 0; step < steps; step++)
    for (int i = 0; i < n; i++) {
      p[i].vy -= dt;
      p[i].x += p[i].vx * dt;
      p[i].y += p[i].vy * dt;
      if (p[i].y < 0) p[i].vy *= -0.5f;
    }
}
