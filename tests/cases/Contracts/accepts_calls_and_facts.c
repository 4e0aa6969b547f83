// command: check
// shows: its contract holds
#include <assert.h>
#include <math.h>
#include <optitrust.h>

static float get(const float *a, int n, int i, int j) { return a[i * n + j]; }

int clamp(int k, int n) {
  __requires("n > 0");
  __ensures("0 <= _Res && _Res < n");
  __pure();
  if (k < 0) k = 0;
  else if (k >= n) k = n - 1;
  return k;
}

void copy(int n, float *to, const float *from) {
  __writes("to ~> Matrix1(n)");
  __reads("from ~> Matrix1(n)");
  for (int i = 0; i < n; i++) to[i] = from[i];
}

void shift_rows(int m, int n, float *a, const int *pick) {
  __requires("n > 0");
  __modifies("a ~> Matrix2(m, n)");
  __reads("pick ~> Matrix1(m)");
  assert(m >= 0);
  for (int i = 1; i < m; i++) {
    copy(n, &a[(i - 1) * n], &a[i * n]);
    a[i * n + ANY(n)] = sqrtf(get(a, n, i, clamp(pick[i], n)));
  }
}

void count(int n, const int *keys, int *bins) {
  __reads("keys ~> Matrix1(n)");
  __modifies("bins ~> Matrix1(16)");
  for (int i = 0; i < n; i++) {
    bins[keys[i] & 15]++;
    if (keys[i] >= 0 && keys[i] < 16) bins[keys[i]]++;
  }
}

struct vector { int n; float *data; };

void clear(struct vector *v) {
  __reads("v ~> Cell");
  __writes("v->data ~> Matrix1(v->n)");
  for (int i = 0; i < v->n; i++) v->data[i] = 0;
}
