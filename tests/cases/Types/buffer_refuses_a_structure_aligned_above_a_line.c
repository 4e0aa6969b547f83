// script: Matrix.local_name([cFor("i")], var="a")
// expect: refuse
// says: `a` would lose its alignment: a buffer cannot
struct page { _Alignas(128) float x; };
void kernel(int n, struct page *a) {
  for (int i = 0; i < n; i++) a[i].x += 1;
}
