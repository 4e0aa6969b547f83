// script: Matrix.local_name([cFor("i")], var="p")
// expect: refuse
// says: whole records are written back, and `y` may hold their other fields
struct point { float x, y; };
void kernel(int n, struct point *restrict p, float *restrict y) {
  for (int i = 0; i < n; i++) {
    p[i].x += 1;
    y[2 * i] += 2;
  }
}
