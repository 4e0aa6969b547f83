// script: Loop.shift(10, [cFor("i")])
// script: Loop.shift(-7, [cFor("u")])
void kernel(unsigned long n, long *a) {
  for (int i = 2147483640; i < 2147483647; i++) a[i - 2147483640] += i % 5;
  for (unsigned long u = 0; u < n; u++) a[u] = (u - 1) >> 40;
}
