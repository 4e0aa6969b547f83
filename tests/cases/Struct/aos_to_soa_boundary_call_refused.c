// script: Struct.aos_to_soa([cFor("i")], var="a")
// expect: refuse
// says: the effects of `report`
typedef struct { double x, y; } vect;
void report(const vect *v);
void kernel(vect *a, int n) {
  for (int i = 0; i < n; i++) {
    a[i].x += 1;
    report(a);
  }
}
