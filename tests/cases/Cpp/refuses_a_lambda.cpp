// script: Loop.reverse([cFor("i")])
// expect: refuse
// says: it uses a lambda
void kernel(int n, float *a) {
  auto next = [&](int i) { return a[i] + 1; };
  for (int i = 0; i < n; i++) a[i] = next(i);
}
