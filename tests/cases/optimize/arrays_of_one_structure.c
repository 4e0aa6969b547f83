// command: optimize
// flags: --vector-bytes 32 --registers 16 --caches 32K,512K,32M --cores 2
// shows: ot_float8 s_copy
struct job { int n, m, p; float *a, *b, *c; };
void kernel(struct job *s) {
  for (int i = 0; i < s->n; i++)
    for (int j = 0; j < s->m; j++)
      for (int k = 0; k < s->p; k++) s->c[i * s->m + j] += s->a[i * s->p + k] * s->b[k * s->m + j];
}
