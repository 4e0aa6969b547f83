// The division is invariant, but it divides by zero exactly when the loop does not run.
// sketch: share = _;
// sketch: for i { account += share; }
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, int budget, int *account) {
  int share;
  for (int i = 0; i < n; i++) {
    share = budget / n;
    account[i] += share;
  }
}

static unsigned long long hash = 14695981039346656037ull, seed = 1;
static double draw(void) { return (seed = seed * 48271 % 2147483647) / 1073741823.5 - 1; }
static void digest(const void *p, size_t bytes) {
  for (size_t q = 0; q < bytes; q++) hash = (hash ^ ((const unsigned char *)p)[q]) * 1099511628211ull;
}
static int *fresh(size_t count) {
  int *p = malloc(count * sizeof *p);
  for (size_t q = 0; q < count; q++) p[q] = (int)(draw() * 500);
  return p;
}
static void retire(int *p, size_t count) { digest(p, count * sizeof *p); free(p); }

int main(void) {
  const int sizes[] = {0, 1, 2, 13, 37};
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    int *account = fresh(n);
    kernel(n, 1000, account);
    retire(account, n);
  }
  printf("%016llx\n", hash);
}
