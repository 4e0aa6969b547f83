// script: Matrix.memcpy([cFor("i")])
// expect: refuse
// says: not known to follow each other
void kernel(int m, float a[][8], const float b[][8]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < 7; j++) a[i][j] = b[i][j];
}
