#include <stdarg.h>
#include <stdio.h>

int total;

static int old_style(a, b, c)
int a;
float b, *c;
{
    register int i, j;
    for (i = 0; a > i; i = i + 2)
        for (j = a; j >= 0; j -= 3) total += i * j;
    return a + b + *c;
}

static int jumps(int count, ...)
{
    va_list args;
    va_start(args, count);
    int sum = 0;
again:
    switch (--count) {
    case 0: break;
    case 1 ... 3: sum += 10; /* fall through */
    default: sum += va_arg(args, int); goto again;
    }
    __asm__ __volatile__("" : "+r"(sum) : : "memory");
    va_end(args);
    return sum;
}

typedef int size;

static int hides(int size) { return size * 2; }

static void loops(int n, double a[restrict static n][n])
{
    extern int total;
    static int calls;
    typedef unsigned index;
    enum { STEP = 2 };

    // A comment before a label.
rows:
    for (index i = n; i > 0; i -= 1u) /* after the header */
    {
        for (int j = 0; j + 1 < n; j += STEP)
            a[i - 1][j] = i + j; // after a body

        for (int j = 0, k = n - 1, *p = &total; j < k; j++, k--) *p += j;
    }
    int k = 0;
    while ((k = k + 1) < 3)
        ;
    do
        k += 2;
    while (k < 9);
    for (;;)
    {
        if (k++ > 12)
            break;
        else if (k % 2)
            continue;
        else
        {
            /* nothing but a comment */
        }
        if (k > 0)
        {
            if (k > 11) total++;
        }
        else
            total--;
    }
    {
        int k = 5; total += k;
    }
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < n; i++) a[i][n - 1] = i;
#pragma omp barrier
    }
    printf("%d %d %d %g\n", total, k, ++calls, a[1][0] + a[2][n - 1]);
}

#define MAX(a, b) ({ __typeof__(a) a_ = (a); __typeof__(b) b_ = (b); a_ > b_ ? a_ : b_; })

static void idioms(int n, unsigned char mode)
{
    int sum = 0, k;
    for (unsigned i = n; i-- > 0;) sum = sum * 3 + i;
    for (unsigned long i = n; i--;) sum = sum * 3 + i;
    for (k = n; --k >= 0;) sum = sum * 2 - k;
    sum += k;
    for (k = -2; k-- > 0;) sum++;
    sum += k;
    for (int i = 0, half = n / 2; i < half; i++) sum += MAX(i, MAX(half - 2, 0.5));
    for (sum++, k = sum % 2; k < n; k++) sum ^= k;
    k = 1;
    while (k < n)
    {
        sum += k;
        k += 2; // odd numbers
    }
    int j = k - n;
    for (; j < 4; j++)
    {
        switch (mode + j)
        {
        default:
            sum--;
            break;
        case 1:
        case 'a':
        {
            sum += 7;
            break;
        }
        case 2:
            continue;
        case 3:
            sum *= 2;
        }
        switch (j)
        {
        case 1: if (sum > 0) break; sum = 0; break;
        case 2: sum += 100;
        }
    }
    printf("%d %d %d\n", sum, k, j);
}

int main(void)
{
    idioms(5, 0), idioms(6, 1), idioms(0, 96);
    float c = 2;
    double a[4][4] = {{0}};
    printf("%d %d %d\n", old_style(7, 1.5, &c), jumps(3, 1, 2), hides(4));
    loops(4, a);
    loops(4, a);
    return 0;
}
