// script: Variable.inline([nbMulti, cVarDefs(["v", "p", "old"])])
// lacks: vect v|\*p
typedef struct { float x, y, z; } vect;
void kernel(int n, vect *restrict a, float *restrict out) {
  for (int i = 0; i < n; i++) {
    const vect old = a[i];
    vect v = {old.x / 3.0, i};
    out[i] = v.x * v.y + v.z;
    vect *p = &a[i];
    p->y = out[i];
  }
}
