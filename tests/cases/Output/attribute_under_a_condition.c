// script: Loop.tile(4, [cFor("i")])
// shows: (?s)long ot_min\(.*#ifdef _WIN32\n__declspec\(dllexport\)\n#else\n__attribute__\(\(hot\)\)\n#endif\nvoid kernel
// lacks: (?s)dllexport.*dllexport
#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((hot))
#endif
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] += 1;
}
