// command: check
// shows: add_one_term: its contract holds\nproduct: its contract holds
// The notation of the slides on matrix multiplication: `=>`, `Matrix`, `MatrixTile` and a ghost that is one string.
#include <optitrust.h>

void add_one_term(float *dot, float *left, float *right, int rows, int columns, int inner, int r, int c, int t) {
  __requires("0 <= r && r < rows, 0 <= c && c < columns, 0 <= t && t < inner");
  __reads("left => Matrix(rows, inner); right => Matrix(inner, columns)");
  __modifies("dot => Cell");
  *dot += left[r * inner + t] * right[t * columns + c];
}

void product(float *out, float *left, float *right, int rows, int columns, int inner) {
  __requires("rows % 16 == 0");
  __modifies("out => Matrix(rows, columns)");
  __reads("left => Matrix(rows, inner); right => Matrix(inner, columns)");
  __ghost("Matrix.tile_dim(out, (0, 16), (0, columns))");
#pragma omp parallel for
  for (int band = 0; band < exact_div(rows, 16); band++) {
    __only_this_iteration_modifies("out => MatrixTile ((band, 16), (0, columns))");
    for (int r = 0; r < 16; r++)
      for (int c = 0; c < columns; c++) {
        float dot = 0;
        for (int t = 0; t < inner; t++) add_one_term(&dot, left, right, rows, columns, inner, band * 16 + r, c, t);
        out[(band * 16 + r) * columns + c] = dot;
      }
  }
}
