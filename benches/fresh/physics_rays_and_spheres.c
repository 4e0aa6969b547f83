// data: NEW(float, d, 3 * 4096, UNIT) NEW(float, s, 4 * 32, 2 * UNIT) NEW(float, t, 4096, 0) NEW(int, h, 4096, 0)
// call: kernel(4096, (vec *)d, 32, (sphere *)s, t, h)
#include <math.h>
typedef struct { float x, y, z; } vec;
typedef struct { vec centre; float radius; } sphere;
static inline float dot(vec a, vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
void kernel(int rays, const vec *direction, int count, const sphere *scene, float *depth, int *hit) {
  for (int r = 0; r < rays; r++) {
    float nearest = 1e9f;
    int which = -1;
    for (int s = 0; s < count; s++) {
      float b = dot(direction[r], scene[s].centre);
      float discriminant = b * b - dot(scene[s].centre, scene[s].centre) + scene[s].radius * scene[s].radius;
      if (discriminant < 0) continue;
      float t = b - sqrtf(discriminant);
      if (t > 0 && t < nearest) nearest = t, which = s;
    }
    depth[r] = nearest;
    hit[r] = which;
  }
}
