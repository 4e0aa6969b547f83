// script: Matrix.local_name([cFor("i")], var="p")
// expect: refuse
// says: the cells to write back are not known in advance
struct point { float v[4]; };
void kernel(int n, int k, struct point *p) {
  for (int i = 0; i < n; i++) p[i].v[k] += 1;
}
