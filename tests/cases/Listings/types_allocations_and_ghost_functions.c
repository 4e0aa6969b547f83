// command: check
// shows: ^clear: trusted.*\ncount_marks: its contract holds\n$
// What files for the papers' tool take from the header.
#include <optitrust.h>

__ghost_ret open_cell();
__GHOST(close_cell);

__GHOST(split_line) {
  __requires("M: ptr, i: int, n: int, in_range(i, 0..n)");
  __consumes("M ~> Matrix1(n)");
  __produces("Wand(&M[i] ~> Cell, M ~> Matrix1(n))");
  __admitted();
}

__ghost_ret join_line() {
  __reverts(split_line);
  __admitted();
}

void clear(int *cell) __contract(__writes("cell ~> Cell"));

int32_t count_marks(int n, const uint8_t *marks) {
  __reads("marks ~> Matrix1(n)");
  int32_t *const total = MALLOC(int32_t);
  bool *const seen = CALLOC1(bool, 256);
  int *const pairs = (int *)CALLOC2(2, 4, sizeof(int));
  short *const cube = CALLOC3(short, 2, 3, 4), *const more = (short *)CALLOC4(2, 2, 2, 2, sizeof(short));
  int *const zero = CALLOC(int), *const other = (int *)CALLOC0(sizeof(int)), *const spare = MALLOC0(int);
  clear(spare);
  total[MINDEX0()] = pairs[7] + cube[23] + more[15] + *zero + *other + *spare;
  for (int i = 0; i < n; i++) {
    __spreserves("total ~> Cell");
    const __ghost_fn focus = __ghost_begin(matrix1_ro_focus, "marks, i");
    __GHOST(split_line, "marks, i");
    if (!seen[marks[i]]) ++*total;
    seen[marks[i]] = true;
    __ghost_end(focus);
  }
  const int32_t result = *total;
  MFREE0(total);
  MFREE1(256, seen);
  MFREE(pairs);
  MFREE(cube);
  MFREE(more);
  MFREE(zero);
  MFREE(other);
  MFREE(spare);
  return result;
}
