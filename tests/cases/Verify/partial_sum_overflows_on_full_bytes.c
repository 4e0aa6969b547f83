// command: verify
// expect: refuse
// says: differs
unsigned long kernel(int n, const unsigned char *a) {
  unsigned long sum = 0;
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}
// file: b.c
unsigned long kernel(int n, const unsigned char *a) {
  unsigned long sum = 0;
  for (int block = 0; block < n; block += 260) {
    unsigned short part = 0;
    for (int i = block; i < n && i < block + 260; i++) part += a[i];
    sum += part;
  }
  return sum;
}
