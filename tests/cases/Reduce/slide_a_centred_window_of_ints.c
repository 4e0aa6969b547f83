// script: Reduce.slide([cArrayWrite("out")])
void kernel(int n, const int *in, long *out) {
  for (int i = 2; i <= n; i++) {
    const int position = i - 2;
    long s = 7;
    for (int k = i - 2; k <= i + 2; k++) s += in[k] / 3;
    out[position] = s;
  }
}
