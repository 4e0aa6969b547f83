// script: Loop.swap([cFor("j")])
// shows: ot_rows_apart
#include <stdio.h>
void kernel(int n, int m, int **t) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) t[i][j] = 2 * t[i][j] + i;
}
int main(void) {
  int cells[12] = {1, 2, 3};
  for (int gap = 0; gap < 5; gap++) {
    int *rows[] = {cells + gap, cells + 8, cells};
    kernel(3, 4, rows);
    for (int at = 0; at < 12; at++) printf("%d ", cells[at]);
  }
}
