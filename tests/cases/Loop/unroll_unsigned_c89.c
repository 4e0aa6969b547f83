// script: Loop.unroll([cFor("k")])
long kernel(long *a) {
  unsigned k;
  for (k = 0; k < 3; k++) a[k] = k - 1;
  return k;
}
