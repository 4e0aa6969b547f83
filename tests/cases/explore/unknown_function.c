// sketch: function kernal
// sketch: for i { ... }
// expect: unusable
// says: (?s)no function `kernal`.*`kernel`
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] = 0;
}
