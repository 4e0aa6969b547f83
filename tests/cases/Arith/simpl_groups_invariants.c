// script: options(fp="relaxed")
// script: Arith.simpl([cFor("i")])
// shows: \(s \* t\)|s \* t \*|\(t \* s\)|t \* s \*
void kernel(int n, double *a, double s, double t) {
  for (int i = 0; i < n; i++) a[i] = s * a[i] * t;
}
