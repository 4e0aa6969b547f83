// command: optimize
// expect: refuse
// says: `Size`, which is declared in more than one namespace
namespace large { const int Size = 64; }
namespace small { const int Size = 8; }
void kernel(float *a) {
  for (int i = 0; i < large::Size; i++) a[i] = 0;
}
