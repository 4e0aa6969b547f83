// script: Arith.simpl([cFor("j")])
// shows: out\[i\] \+= a\[j\]
// shows: \+ \(i & 7\)
// args: n=9 m=7
void kernel(int n, int m, unsigned *out, const unsigned *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) out[(i * m + j) / m] += a[(i * m + j) % m] + i % 8;
}
