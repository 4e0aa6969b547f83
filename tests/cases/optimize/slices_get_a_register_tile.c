// command: optimize
// flags: --vector-bytes 32 --registers 16 --caches 32K,512K,32M --cores 2 --arg rows=256 --arg width=512 --arg heads=8
// args: rows=9 width=140 heads=2
// shows: ot_float8 out_copy
/* Each head owns a slice of every row, whose length is a quotient. */
void kernel(int rows, int width, int heads, const float *weight, const float *value, float *out) {
  int slice = width / heads;
  for (int t = 0; t < rows; t++)
    for (int h = 0; h < heads; h++) {
      const float *own = weight + (h * rows + t) * rows;
      float *sum = out + t * width + h * slice;
      for (int i = 0; i < slice; i++) sum[i] = 0;
      for (int u = 0; u <= t; u++) {
        const float *line = value + u * width + h * slice;
        for (int i = 0; i < slice; i++) sum[i] += own[u] * line[i];
      }
    }
}
