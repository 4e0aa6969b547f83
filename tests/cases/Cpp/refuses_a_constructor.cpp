// command: optimize
// expect: refuse
// says: `Sum`, which is a class
struct Sum { float value = 1; };
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) { Sum sum; a[i] += sum.value; }
}
