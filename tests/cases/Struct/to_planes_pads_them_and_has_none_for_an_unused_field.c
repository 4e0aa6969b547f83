// script: Struct.to_planes([cFor("t")], var="a")
// shows: \(\*aF\)\[[^\]]*n \+ 16
// lacks: aName
typedef struct { float f[3]; char name[20]; } site;
void kernel(int steps, int n, site *a) {
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < n; i++)
      for (int q = 0; q < 3; q++) a[i].f[q] *= 0.5f;
}
