// script: Function.inline([nbMulti, cCall("fill")])
// script: Variable.rename([cMark("fill#2")], into="second")
// shows: b\[second\]
static void fill(int n, int *a) { for (int i = 0; i < n; i++) a[i] = i; }
void kernel(int n, int *a, int *b) {
  fill(n, a);
  fill(n, b);
}
