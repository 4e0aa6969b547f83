// command: optimize
// expect: refuse
// says: it uses an overloaded operator
struct Vec { float x, y; };
Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
void kernel(int n, Vec *a) {
  for (int i = 0; i < n; i++) a[i] = a[i] + a[i];
}
