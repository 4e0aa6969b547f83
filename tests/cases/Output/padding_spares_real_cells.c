// script: Matrix.stage([cFor("t")], var="a", into="own")
// script: Loop.tile(4, [cFor("j", body=[cPlusEq()])], index="bj")
// script: Omp.simd([cFor("j", body=[cPlusEq()])])
// flags: --vector-bytes 16
void kernel(int n, float a[16]) {
  if (n < 0 || n > 12) return;
  for (int t = 0; t < 2; t++) {
    for (int j = 0; j < n; j++) a[j] += 1;
    for (int l = 0; l < 16; l++) a[l] *= 3;
  }
}
