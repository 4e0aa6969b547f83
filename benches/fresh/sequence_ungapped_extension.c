// options: --arg diagonals=2000 --arg n=150
// data: NEW(u8, a, 2150, BELOW(4)) NEW(u8, b, 150, BELOW(4)) NEW(short, s, 2000, 0)
// call: kernel(2000, 150, a, b, s)
void kernel(int diagonals, int n, const unsigned char *subject, const unsigned char *query, short *best) {
  for (int d = 0; d < diagonals; d++) {
    int run = 0, top = 0;
    const unsigned char *s = subject + d;
    for (const unsigned char *q = query; q < query + n; q++, s++) {
      run += *q == *s ? 5 : -4;
      if (run < 0) run = 0;
      if (run > top) top = run;
    }
    best[d] = (short)top;
  }
}
