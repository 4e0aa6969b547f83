// options: --arg n=4096 --arg lags=512
// data: NEW(float, a, 4096, UNIT) NEW(float, b, 4096, UNIT) NEW(float, r, 512, 0)
// call: kernel(a, b, 4096, r, 512)
void kernel(const float *left, const float *right, int n, float *score, int lags) {
  int lag, i;
  for (lag = 0; lag < lags; ++lag) {
    float acc = 0.f;
    for (i = 0; i < n - lags; ++i) acc += left[i] * right[i + lag];
    score[lag] = acc / n;
  }
}
