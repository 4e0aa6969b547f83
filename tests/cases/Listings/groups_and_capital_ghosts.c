// command: check
// shows: product: its contract holds\nproduct_of_512: its contract holds
// The notation of the paper on separation logic: `~`, `Group`, `__seq_reads` and ghosts in capitals.
#include <optitrust.h>

void product(float *out, float *left, float *right, int rows, int columns, int inner) {
  __reads("left ~ Matrix2(rows, inner), right ~ Matrix2(inner, columns)");
  __modifies("out ~ Matrix2(rows, columns)");
  for (int r = 0; r < rows; r++) {
    __modifies("Group(range(0, columns, 1), fun c -> &out[r][c] ~ Cell)");
    __seq_reads("left ~ Matrix2(rows, inner), right ~ Matrix2(inner, columns)");
    for (int c = 0; c < columns; c++) {
      __modifies("&out[r][c] ~ Cell");
      __seq_reads("left ~ Matrix2(rows, inner), right ~ Matrix2(inner, columns)");
      float dot = 0;
      for (int t = 0; t < inner; t++) {
        __GHOST_BEGIN(on_left, matrix2_ro_focus, "left, r, t");
        __GHOST_BEGIN(on_right, matrix2_ro_focus, "right, t, c");
        dot += left[MINDEX2(rows, inner, r, t)] * right[MINDEX2(inner, columns, t, c)];
        __GHOST_END(on_left);
        __GHOST_END(on_right);
      }
      out[MINDEX2(rows, columns, r, c)] = dot;
    }
  }
}

void product_of_512(float *out, float *left, float *right) {
  __reads("left ~ Matrix2(512, 512), right ~ Matrix2(512, 512)");
  __modifies("out ~ Matrix2(512, 512)");
  product(out, left, right, 512, 512, 512);
}
