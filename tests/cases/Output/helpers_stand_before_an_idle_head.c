// script: Loop.tile(4, [cFor("i")])
// shows: (?s)#define API\n.*long ot_min\(.*\n#ifdef SMALL\nstatic\n#endif\nAPI void kernel
#define API
#ifdef SMALL
static
#endif
API void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] += 1;
}
