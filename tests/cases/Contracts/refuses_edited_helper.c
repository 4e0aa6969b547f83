// command: check
// expect: refuse
// says: cannot check
#include <optitrust.h>
static inline void *allocate(double buffers, double bytes) {
  double total = buffers * (bytes - 64) + 64;
  return total < 1e14 ? __builtin_malloc((__SIZE_TYPE__)total) : (void *)0;
}
static inline void *buffer_in(void *memory, long number, double bytes) {
  return (char *)memory + (-(__UINTPTR_TYPE__)memory & 63) + number * (((long)bytes + 63) & -64);
}
void kernel(void) {
  __pure();
  void *memory = 0;
  if ((memory = allocate(1, (double)sizeof(float) * 8))) {
    float *t = buffer_in(memory, 0, 0);
    t[7] = 0;
    __builtin_free(memory);
  }
}
