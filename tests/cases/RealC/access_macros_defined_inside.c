// sketch: function kernel
// sketch: for j by 8 { for i by 4 { for j { for i { _ = _; } } } }
// shows: (?s)#define A\(.*bj.*B\(j, i\) = A\(i, j\).*#undef A
void kernel(int m, int n, const double *a, int lda, double *b, int ldb)
{
#define A(i, j) a[(j) * lda + (i)]
#define B(i, j) b[(j) * ldb + (i)]
    for (int i = 0; i < m; ++i)
    {
        for (int j = 0; j < n; ++j)
        {
            B(j, i) = A(i, j);
        }
    }
#undef A
#undef B
}
