// script: Matrix.memset([cFor("i")])
// script: Matrix.memset([cFor("k")])
// shows: memset\(&a\[0\]\[0\], 0, 
// shows: memset\(&marks\[0\], 255, 
#include <string.h>
void kernel(int m, double a[][8], int *marks) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < 8; j++) a[i][j] = 0.0;
  for (int k = 0; k < m; k++) marks[k] = -1;
}
