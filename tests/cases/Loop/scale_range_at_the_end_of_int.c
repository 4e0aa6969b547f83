// script: Loop.scale_range(1000, [cFor("i")])
// shows: long i
void kernel(int *a) {
  for (int i = 2147483640; i < 2147483647; i++) a[i - 2147483640] = i;
}
