// command: verify
// expect: refuse
// says: `y\[700\]`.* s->n=\d+
typedef struct { int n; } shape;

void kernel(const shape *s, const float *x, float *y) {
  for (int i = 0; i < s->n; i++) {
    float v = x[i];
    y[i] = v < 0 ? 0 : v;
  }
}
// file: b.c
typedef struct { int n; } shape;

void kernel(const shape *s, const float *x, float *y) {
  for (int i = 0; i < s->n && i < 700; i++) {
    float v = x[i];
    __asm__("" : "+m"(v));
    y[i] = v < 0 ? 0 : v;
  }
}
