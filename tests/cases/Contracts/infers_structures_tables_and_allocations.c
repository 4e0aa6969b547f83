// command: check
// flags: --infer
// shows: scale: .*\n  __reads\("v ~> Cell"\);\n  __reads\("&gain ~> Cell"\);\n  __modifies\("v->cells ~> Matrix1\(v->n\)"\);
// shows: clear: .*\n  __reads\("rows ~> Matrix1\(m\)"\);\n  __writes\("for k in 0..m -> rows\[k\] ~> Matrix1\(n\)"\);
// shows: doubled: .*\n  __consumes\("old ~> Matrix1\(n\)"\);\n  __produces\("_Res ~> Matrix1\(n\)"\);
// shows: histogram: .*\n  __reads\("pixels ~> Matrix1\(n\)"\);\n  __modifies\("counts ~> Matrix1\(256\)"\);
#include <stdlib.h>
struct vector { int n; float *cells; };
float gain;
void scale(struct vector *v) {
  for (int i = 0; i < v->n; i++) v->cells[i] *= gain;
}
void clear(int m, int n, float **rows) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) rows[i][j] = 0;
}
float *doubled(int n, float *old) {
  float *cells = malloc(n * sizeof(float));
  for (int i = 0; i < n; i++) cells[i] = 2 * old[i];
  free(old);
  return cells;
}
void histogram(int n, const unsigned char *pixels, int *counts) {
  for (int i = 0; i < n; i++) counts[pixels[i]]++;
}
