// script: Omp.parallel_for([cFor("y")])
// shows: ot_rows_apart\(in, 0, 1,
void kernel(int h, int w, unsigned char **in, unsigned char **out) {
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++)
      out[y][x] = (in[y-1][x] + in[y+1][x] + in[y][x-1] + in[y][x+1] + 4 * in[y][x]) >> 3;
}
