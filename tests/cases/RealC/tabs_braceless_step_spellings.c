// Tabs, a return type on its own line, no braces, three ways to write a step, and no newline at the end of the file.
// sketch: for i by 12 {
// sketch:   for j by 10 {
// sketch:     for i {
// sketch:       for j {
// sketch:         for k { a += _; }
// sketch:       }
// sketch:     }
// sketch:   }
// sketch: }
// shows: \b12[uUlL]*\b
// shows: \b10[uUlL]*\b
#include <stdio.h>
#include <stdlib.h>

static void
kernel(int n, int m, double *restrict a, const double *restrict b)
{
	register int i, j, k;

	for(i=0;i!=n;i=i+1)
		for(j=0;m>j;++j)
			for(k=0;k<3;k+=1) a[i*m+j]+=b[j+k];
}

static unsigned long long hash = 14695981039346656037ull, seed = 1;
static double draw(void) { return (seed = seed * 48271 % 2147483647) / 1073741823.5 - 1; }
static void digest(const void *p, size_t bytes) {
	for (size_t q = 0; q < bytes; q++) hash = (hash ^ ((const unsigned char *)p)[q]) * 1099511628211ull;
}
static double *fresh(size_t count) {
	double *p = malloc(count * sizeof *p);
	for (size_t q = 0; q < count; q++) p[q] = draw();
	return p;
}
static void retire(double *p, size_t count) { digest(p, count * sizeof *p); free(p); }

int main(void) {
	const int sizes[] = {0, 1, 2, 13, 37};
	for (int s = 0; s < 5 * 5; s++) {
		int n = sizes[s / 5], m = sizes[s % 5];
		double *a = fresh(n * m), *b = fresh(m + 2);
		kernel(n, m, a, b);
		retire(a, n * m); retire(b, m + 2);
	}
	printf("%016llx\n", hash);
}