// command: verify
// shows: is proved equal
void kernel(int m, int n, float **rows, float *sums) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m; i++) sums[j] += rows[i][j];
}
// file: b.c
void kernel(int m, int n, float **rows, float *sums) {
  for (float **row = rows; row < rows + m; row++)
    for (int j = 0; j < n; j++) sums[j] += (*row)[j];
}
