// data: NEW(u8, s, 4 * 65536, BELOW(256)) NEW(u8, d, 4 * 65536, BELOW(256))
// call: kernel(65536, (struct rgba *)s, (struct rgba *)d)
struct rgba { unsigned char r, g, b, a; };
void kernel(long count, const struct rgba *top, struct rgba *canvas) {
  for (long i = 0; i < count; i++) {
    unsigned a = top[i].a, rest = 255 - a;
    canvas[i].r = (top[i].r * a + canvas[i].r * rest + 127) / 255;
    canvas[i].g = (top[i].g * a + canvas[i].g * rest + 127) / 255;
    canvas[i].b = (top[i].b * a + canvas[i].b * rest + 127) / 255;
    canvas[i].a = a + canvas[i].a * rest / 255;
  }
}
