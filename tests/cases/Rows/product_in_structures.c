// command: optimize
// flags: --vector-bytes 32 --registers 16 --caches 32K,512K,32M --cores 2
// shows: ot_rows_apart\(c->vals,
// shows: b_copy_memory =\s+ot_allocate\([^;]*a->cols
typedef struct { int rows, cols; float **vals; } mat;
void kernel(const mat *a, const mat *b, mat *c) {
  for (int i = 0; i < a->rows; i++)
    for (int j = 0; j < b->cols; j++) {
      float s = 0;
      for (int k = 0; k < a->cols; k++) s += a->vals[i][k] * b->vals[k][j];
      c->vals[i][j] = s;
    }
}
