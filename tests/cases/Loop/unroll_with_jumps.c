// script: Loop.unroll([nbMulti, cFor("k")])
// lacks: for \(int k
int kernel(int *a) {
  for (int k = 0; k < 3; k++) { if (a[k] & 1) continue; a[k] = k; }
  for (int k = 0; k < 3; k++) { if (a[k] & 1) break; a[k] += 2; }
  for (int k = 0; k < 3; k++) if (a[k] & 1) return k;
  for (int k = 5; k < 3; k++) a[k] = 0;
  return -1;
}
