// data: NEW(float, b, 64 * 1024, 100 * UNIT) NEW(float, c, 64, UNIT) NEW(float, k, 64, 3 + UNIT) NEW(short, o, 64 * 1024, 0)
// call: kernel(1024, (void *)b, (void *)c, (void *)k, (void *)o)
#include <math.h>
void kernel(int blocks, const float in[][8][8], const float basis[8][8], const float quant[8][8], short out[][8][8]) {
  for (int b = 0; b < blocks; b++) {
    float half[8][8];
    for (int u = 0; u < 8; u++)
      for (int x = 0; x < 8; x++) {
        half[u][x] = 0;
        for (int y = 0; y < 8; y++) half[u][x] += basis[u][y] * in[b][y][x];
      }
    for (int u = 0; u < 8; u++)
      for (int v = 0; v < 8; v++) {
        float sum = 0;
        for (int x = 0; x < 8; x++) sum += half[u][x] * basis[v][x];
        out[b][u][v] = (short)lroundf(sum / quant[u][v]);
      }
  }
}
