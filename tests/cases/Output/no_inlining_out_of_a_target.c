// script: Function.inline([cCall("wide")])
// expect: refuse
// says: `wide` and `kernel` may differ in `-march`
__attribute__((target("avx2"))) static void wide(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] += 1;
}
void kernel(int n, int *a) {
  if (__builtin_cpu_supports("avx2")) wide(n, a);
}
