// script: Loop.elim_counters([cFor("i")])
// lacks: (?s)at\+\+.*at\+\+
int kernel(int n, int at, unsigned code, int *a) {
  at &= 3;
  for (int i = n; i > 0; i -= 2) {
    a[at++] = code >> 4;
    code += 2654435761u;
    a[at] += 1;
  }
  return at + (code & 255);
}
