// script: Function.inline([nbMulti, cFunDef("kernel"), cCall()])
static int take(unsigned *state) {
  *state = *state * 5 + 1;
  return *state >> 4 & 3;
}
static int smaller(int a, int b) {
  if (a < b) return a;
  return b;
}
void kernel(int n, unsigned *a) {
  unsigned state = a[0];
  for (int i = 0; i < smaller(n, 9); i++) {
    a[1] += i > 2 && take(&state);
    a[2] += i % 2 ? take(&state) : 7;
    if (i == 1 || take(&state) == 2) a[3]++;
    a[4] += (state++, take(&state));
  }
  int left = 20;
  while (take(&state) != 1 && left--) {
    if (left & 1) continue;
    a[5]++;
  }
}
