// script: Matrix.memset([cFor("i")])
// expect: refuse
// says: not known to follow each other
struct pair { int x, y; };
void kernel(int n, struct pair *a) {
  for (int i = 0; i < n; i++) a[i].x = 0;
}
