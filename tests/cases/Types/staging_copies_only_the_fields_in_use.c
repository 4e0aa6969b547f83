// script: Matrix.local_name([cFor("i")], var="p", into="own")
// shows: p\[\w+\]\.x = own\[\w+\]\.x
// shows: own\[\w+\]\.v\[1\] = p\[\w+\]\.v\[1\]
// lacks: \.y|p\[\w+\](\.v\[1\])? =
struct point { float x, y, v[2]; };
void kernel(int n, struct point *p) {
  for (int i = 0; i < n; i++) p[i].x += p[i].v[1];
}
