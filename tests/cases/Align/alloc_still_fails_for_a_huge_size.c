// script: Align.alloc(64, [cVarDef("t")])
// shows: aligned_alloc\(64, 
// cc: clang-19
#include <stdio.h>
#include <stdlib.h>
const char *__asan_default_options(void) { return "allocator_may_return_null=1"; }
float *volatile kept;
int kernel(int n) {
  float *t = malloc(n * sizeof(float));
  kept = t;
  if (!kept) return -1;
  for (int i = 0; i < n; i++) t[i] = i;
  int last = n > 0 ? t[n - 1] : 0;
  free(t);
  return last;
}
int main(void) {
  volatile int sizes[] = {1, 16, 17, -1};
  for (int i = 0; i < 4; i++) printf("%d\n", kernel(sizes[i]));
}
