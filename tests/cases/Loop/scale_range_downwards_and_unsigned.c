// script: Loop.scale_range(4, [cFor("i")])
// script: Loop.scale_range(2, [cFor("j")], index="twice")
// shows: i -= 12
// shows: twice \+= 2
void kernel(int n, unsigned m, int *a) {
  for (int i = n; i >= -3; i -= 3) a[i + 3] = i;
  for (unsigned j = 0; j < m; j++) a[j] ^= j;
}
