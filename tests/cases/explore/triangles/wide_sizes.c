// sketch: for j by 8 { for i by 2 { for i { for j { d = _; } } } }
// lacks: n % 
// shows: n <= 2147483648L
void kernel(unsigned long n, double *d, const double *x) {
  for (unsigned long i = 0; i < n; i++)
    for (unsigned long j = i + 1; j < n; j++) d[i * n + j] = x[i] - x[j];
}
