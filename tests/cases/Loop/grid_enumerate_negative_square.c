// script: Loop.grid_enumerate([cFor("cell")])
// shows: else
// args: n=-3
// args: n=3
void kernel(int n, int *a) {
  for (int cell = 0; cell < n * n; cell++) a[cell] = cell;
}
