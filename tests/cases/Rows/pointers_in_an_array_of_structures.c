// script: Loop.swap([cFor("j")])
// shows: &lines\[0\]\.cells, sizeof\(struct line\)
struct line { int id; float *cells; };
void kernel(int n, int m, struct line *lines, const float *scale) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) lines[i].cells[j] *= scale[j];
}
