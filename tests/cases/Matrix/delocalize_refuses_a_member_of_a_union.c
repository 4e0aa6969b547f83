// script: Matrix.delocalize("u", [cFor("i")], dim=2)
// expect: refuse
// says: does more than accumulate
unsigned kernel(int n, const unsigned *a) {
  union { unsigned whole; unsigned char low; } u = {0};
  for (int i = 0; i < n; i++) u.whole += a[i] + u.low;
  return u.whole;
}
