// script: Matrix.local_name_tile([cFor("i")], var="a", tile=[(2, 6), (0, 8)], local_var="part")
// shows: part\[4\]\[8\]
void kernel(float a[8][8]) {
  for (int i = 2; i < 6; i++)
    for (int j = 0; j < 8; j++) a[i][j] += a[i][7 - j];
}
