// options: --arg length=20000 --arg k=32
// data: NEW(u8, g, 20032, BELOW(4)) NEW(u8, r, 32, BELOW(4)) NEW(int, m, 20000, 0)
// call: kernel((char *)g, 20000, (char *)r, 32, m)
void kernel(const char *genome, int length, const char *read, int k, int *mismatches) {
  for (int at = 0; at < length; at++) {
    int differing = 0;
    for (int i = 0; i < k; i++)
      if (genome[at + i] != read[i]) differing++;
    mismatches[at] = differing;
  }
}
