// command: check
// shows: plain: its contract holds\ntiled: its contract holds
// The same paper's figure of a tiling: fixed sizes, named arguments of ghosts, and a ghost round the tiles.
#include <optitrust.h>

void plain(float *out, float *left, float *right) {
  __modifies("out ~> Matrix2(512, 512)");
  __reads("left ~> Matrix2(512, 512), right ~> Matrix2(512, 512)");
  for (int r = 0; r < 512; r++) {
    __seq_reads("left ~> Matrix2(512, 512), right ~> Matrix2(512, 512)");
    __modifies("Group(range(0, 512, 1), fun c -> &out[r][c] ~> Cell)");
    for (int c = 0; c < 512; c++) {
      __seq_reads("left ~> Matrix2(512, 512), right ~> Matrix2(512, 512)");
      __modifies("&out[r][c] ~> Cell");
      float dot = 0;
      for (int t = 0; t < 512; t++) {
        __GHOST_BEGIN(on_left, matrix2_ro_focus, "M := left, i := r, j := t");
        __GHOST_BEGIN(on_right, matrix2_ro_focus, "M := right, i := t, j := c");
        dot += left[r * 512 + t] * right[t * 512 + c];
        __GHOST_END(on_right);
        __GHOST_END(on_left);
      }
      out[r * 512 + c] = dot;
    }
  }
}

void tiled(float *out, float *left, float *right) {
  __modifies("out ~> Matrix2(512, 512)");
  __reads("left ~> Matrix2(512, 512), right ~> Matrix2(512, 512)");
  for (int r = 0; r < 512; r++) {
    __seq_reads("left ~> Matrix2(512, 512), right ~> Matrix2(512, 512)");
    __modifies("Group(range(0, 512, 1), fun c -> &out[r][c] ~> Cell)");
    __GHOST_BEGIN(tile_divides, "tile_count := 32, tile_size := 16, n := 512, to_item := "
                                "fun c -> &out[r][c] ~> Cell, bound_check := checked");
    for (int tile = 0; tile < 32; tile++) {
      __seq_reads("left ~> Matrix2(512, 512), right ~> Matrix2(512, 512)");
      __modifies("Group(range(0, 16, 1), fun c -> &out[r][tile * 16 + c] ~> Cell)");
      for (int c = 0; c < 16; c++) {
        __seq_reads("left ~> Matrix2(512, 512), right ~> Matrix2(512, 512)");
        __modifies("&out[r][tile * 16 + c] ~> Cell");
        float dot = 0;
        for (int t = 0; t < 512; t++) {
          __GHOST_BEGIN(on_left, matrix2_ro_focus, "M := left, i := r, j := t");
          __GHOST_BEGIN(on_right, matrix2_ro_focus, "M := right, i := t, j := tile * 16 + c");
          dot += left[r * 512 + t] * right[t * 512 + tile * 16 + c];
          __GHOST_END(on_right);
          __GHOST_END(on_left);
        }
        out[r * 512 + tile * 16 + c] = dot;
      }
    }
    __GHOST_END(tile_divides);
  }
}
