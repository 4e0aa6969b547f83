// command: check
// shows: as_written: its contract holds\npartial: its contract holds\ncompleted: its contract holds
// The three annotated products of the slides on resource usage.
#include <optitrust.h>

void as_written(float *out, float *left, float *right, int rows, int columns, int inner) {
  __reads("left ~ Matrix2(rows, inner), right ~ Matrix2(inner, columns)");
  __modifies("out ~ Matrix2(rows, columns)");
  for (int r = 0; r < rows; r++) {
    __xmodifies("for c in 0..columns -> &out[MINDEX2(rows, columns, r, c)] ~ Cell");
    for (int c = 0; c < columns; c++) {
      __xmodifies("&out[MINDEX2(rows, columns, r, c)] ~ Cell");
      float dot = 0;
      for (int t = 0; t < inner; t++) {
        __ghost_begin(on_left, matrix2_ro_focus, "left, r, t");
        __ghost_begin(on_right, matrix2_ro_focus, "right, t, c");
        dot += left[MINDEX2(rows, inner, r, t)] * right[MINDEX2(inner, columns, t, c)];
        __ghost_end(on_left);
        __ghost_end(on_right);
      }
      out[MINDEX2(rows, columns, r, c)] = dot;
    }
  }
}

void partial(float *out, float *left, float *right, int rows, int columns, int inner) {
  __reads("left ~> Matrix2(rows, inner), right ~> Matrix2(inner, columns)");
  __modifies("out ~> Matrix2(rows, columns)");
  for (int r = 0; r < rows; r++) {
    __xmodifies("for c in 0..columns -> &out[r][c] ~ Cell");
    for (int c = 0; c < columns; c++) {
      __xmodifies("&out[r][c] ~ Cell");
      float dot = 0;
      for (int t = 0; t < inner; t++) dot += left[r * inner + t] * right[t * columns + c];
      out[r * columns + c] = dot;
    }
  }
}

void completed(float *out, float *left, float *right, int rows, int columns, int inner) {
  __reads("left ~> Matrix2(rows, inner), right ~> Matrix2(inner, columns)");
  __modifies("out ~> Matrix2(rows, columns)");
  for (int r = 0; r < rows; r++) {
    __xmodifies("for c in 0..columns -> &out[r][c] ~ Cell");
    __sreads("left ~ Matrix2(rows, inner), right ~ Matrix2(inner, columns)");
    for (int c = 0; c < columns; c++) {
      __xmodifies("&out[r][c] ~ Cell");
      __sreads("left ~ Matrix2(rows, inner), right ~ Matrix2(inner, columns)");
      float dot = 0;
      for (int t = 0; t < inner; t++) {
        __smodifies("&dot ~ Cell");
        __sreads("left ~ Matrix2(rows, inner), right ~ Matrix2(inner, columns)");
        __ghost(matrix2_ro_focus, "left, r, t");
        __ghost(matrix2_ro_focus, "right, t, c");
        dot += left[r * inner + t] * right[t * columns + c];
        __ghost(matrix2_ro_unfocus, "left");
        __ghost(matrix2_ro_unfocus, "right");
      }
      out[r * columns + c] = dot;
    }
  }
}
