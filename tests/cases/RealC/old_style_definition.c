// sketch: function kernel
// sketch: for j by 4 { for i { for j { y += _; } } }
// shows: \nint n, m;\n
#include <stdio.h>

int kernel(n, m, a, y)
int n, m;
double a[], *y;
{
	register int i, j;
	double *unused_at_first;

	for (i = 0; i < n; i++)
		for (j = 0; j < m; j++)
			y[j] += a[i * m + j];
	unused_at_first = y;
	return unused_at_first != a;
}

int main(void) {
  double a[10] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, y[5] = {0};
  printf("%d\n", kernel(2, 5, a, y));
  printf("%g %g\n", y[0], y[4]);
}
