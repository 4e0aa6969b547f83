// script: Matrix.delocalize("p", [cFor("i")], dim=4)
// expect: refuse
// says: the pointer `p` may change
int *p;
static void advance(void) { p++; }
void kernel(int n) {
  for (int i = 0; i < n; i++) {
    p[0] += i;
    advance();
  }
}
