// command: optimize
// expect: refuse
// says: it binds a reference to the result of
struct Cell { float value; };
void kernel(int n, Cell *a, Cell *b) {
  for (int i = 0; i < n; i++) {
    const float &own = (i % 2 ? a[i] : b[i]).value;
    a[i].value += 1;
    b[i].value = own;
  }
}
