// script: Matrix.delocalize("table", [cFor("i")], into="copies", dim=3)
// shows: ANY\(3\)
static short table[3][5];
int kernel(int n) {
  for (int i = 0; i < n; i++) table[i % 3][i % 5] = table[i % 3][i % 5] + i - 7;
  return table[1][2];
}
