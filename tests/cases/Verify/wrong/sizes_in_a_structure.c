// command: verify
// expect: refuse
// says: is 42.0, .* g\.w=\d+ g\.h=\d+
typedef struct { int w, h; } grid;
void kernel(grid g, float *a) {
  for (int i = 0; i < g.w * g.h; i++) a[i] += 1;
}
// file: b.c
typedef struct { int w, h; } grid;
void kernel(grid g, float *a) {
  for (int i = 0; i < g.w * g.h; i++) a[i] = 42;
}
