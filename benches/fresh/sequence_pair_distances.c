// options: --arg count=100 --arg sites=1000
// data: NEW(u8, a, 100000, BELOW(5)) NEW(double, d, 10000, 0)
// call: kernel(100, 1000, a, d)
void kernel(int count, int sites, const unsigned char *aligned, double *distance) {
  for (int a = 0; a < count; a++)
    for (int b = 0; b < a; b++) {
      int compared = 0, different = 0;
      for (int s = 0; s < sites; s++) {
        unsigned char x = aligned[a * sites + s], y = aligned[b * sites + s];
        if (x == 4 || y == 4) continue;
        compared++;
        different += x != y;
      }
      distance[a * count + b] = distance[b * count + a] = (double)different / compared;
    }
}
