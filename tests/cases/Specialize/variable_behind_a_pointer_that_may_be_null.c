// script: Specialize.variable("p->size", 3, [cFor("i")])
// expect: refuse
// says: would read `p->size` where the code may not
typedef struct { int size; } shape;
void kernel(int n, const shape *p, float *a) {
  for (int i = 0; i < (p ? p->size : n); i++) a[i] += 1;
}
