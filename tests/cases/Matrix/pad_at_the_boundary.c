// script: Matrix.pad(8, [cFunDef("kernel")], var="a")
// shows: 72
void kernel(const float *a, float *sums) {
  for (int j = 0; j < 64; j++)
    for (int i = 0; i < 64; i++) sums[j] += a[i * 64 + j];
}
