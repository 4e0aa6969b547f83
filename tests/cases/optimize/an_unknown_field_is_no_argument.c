// command: optimize
// flags: --arg p->sise=3
// expect: unusable
// says: has no argument `p->sise`
typedef struct { int size; } shape;
void kernel(const shape *p, float *a) {
  for (int i = 0; i < p->size; i++) a[i] += 1;
}
