// script: Omp.simd([cFunDef("kernel"), cFor("i")])
// flags: --vector-bytes 32
// shows: ot_has_vectors
struct point { float x, y, z, w; } __attribute__((aligned(32)));
int printf(const char *, ...);
static struct point points[40];
void kernel(int n, struct point *p) {
  for (int i = 0; i < n; i++) {
    if (p[i].x > 3) p[i].y = p[i].z * 2;
    else p[i].y = p[i].w;
  }
}
int main(void) {
  for (int i = 0; i < 40; i++) points[i] = (struct point){i % 7, 0, i, -i};
  kernel(40, points);
  for (int i = 0; i < 40; i++) printf("%g\n", points[i].y);
}
