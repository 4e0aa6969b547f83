// script: Matrix.stage([cFor("t")], var="p", into="own")
// shows: own\[i\]\.at\[1\]
struct body { double at[2], speed; };
void kernel(int n, struct body *p) {
  for (int t = 0; t < 3; t++)
    for (int i = 0; i < n; i++) p[i].at[1] += p[i].speed;
}
