// script: Loop.reverse([cFor("i")])
// flags: --assume-no-alias
// overlap: no
// lacks: apart\(
struct pair { float *in, *out; };
void kernel(int n, int f, float *a, float *b, struct pair *s) {
  float *p = f ? a : b;
  const float *in = f ? s->in : s->in + 1;
  for (int i = 0; i < n; i++) p[i + 1] = s->out[i] = in[i] + 1;
}
