// script: Function.inline([nbMulti, cFun("push")])
// script: Loop.unroll([cFor("k")])
// script: Loop.tile(4, [cFor("i")], index="bi")
// shows: Body &body = 
// shows: total \+=
struct Vec { float x, y; };
struct Body { Vec at, speed; };
struct World { int count; float step; };

static Vec scaled(const Vec &v, const float &factor) { return {v.x * factor, v.y * factor}; }
static Vec sum(const Vec &a, const Vec &b) { return {a.x + b.x, a.y + b.y}; }
static float &part(Vec &v, int k) { if (k) return v.y; return v.x; }
static void push(Vec &at, const Vec &by, float &total) {
  at = sum(at, by);
  total += at.x;
}

void kernel(const World &world, int n, Body *bodies, float &total, float *&cursor) {
  for (int i = 0; i < n; i++) {
    Body &body = bodies[i];
    const auto &step = world.step * 2;
    Vec by = sum(scaled(body.speed, step + 1), Vec{1, 2});
    push(body.at, by, total);
    for (int k = 0; k < 2; k++) part(body.speed, k) *= 0.5f;
    cursor[i] = total;
  }
}
