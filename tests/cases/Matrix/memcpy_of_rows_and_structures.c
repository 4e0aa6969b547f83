// script: Matrix.memcpy([cFor("j")])
// script: Matrix.memcpy([cFor("k")])
// shows: __builtin_memcpy\(&to\[.*, &from\[0\]
// shows: __builtin_memcpy\(&q\[2\], &p\[3\]
struct pair { float x; int y; };
void kernel(int m, unsigned n, int pitch, short *to, const short *from, struct pair *q, const struct pair *p) {
  for (int i = 0; i < m; i++)
    for (unsigned j = 0; j < n; j++) to[i * pitch + j] = from[j];
  for (int k = 2; k <= m; k++) q[k] = p[k + 1];
}
