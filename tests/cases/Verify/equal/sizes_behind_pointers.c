// command: verify
// shows: is proved equal.*to->width from
typedef struct { int width, height, stride; float *cells; } image;

void kernel(image *to, const image *from) {
  for (int y = 0; y < to->height; y++)
    for (int x = 0; x < to->width; x++) to->cells[y * to->stride + x] += from->cells[y * from->stride + x];
}
// file: b.c
typedef struct { int width, height, stride; float *cells; } image;

void kernel(image *to, const image *from) {
  float *out = to->cells;
  const float *in = from->cells;
  for (int rows = to->height; rows > 0; rows--, out += to->stride, in += from->stride)
    for (int x = 0, width = to->width; x < width; x++) out[x] += in[x];
}
