// script: Variable.local_name([cFor("i")], var="total", into="sum")
// shows: double sum = total;
#include <stdio.h>
double total;
static void add(int n, const double *a) { for (int i = 0; i < n; i++) total += a[i] + 1; }
int main(void) {
  double a[3] = {1, 2, 3};
  add(3, a);
  add(1, &total);
  printf("%g\n", total);
}
