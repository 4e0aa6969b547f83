// A header beside the file supplies the type, a size and the prototype; it must be found and not pasted in.
// sketch: for i by 12 {
// sketch:   for j {
// sketch:     for i { out = _; }
// sketch:   }
// sketch: }
// shows: \b12[uUlL]*\b
// shows: #include "audio\.h"
// shows: HEADROOM
#include <stdio.h>
#include <stdlib.h>
#include "audio.h"

void kernel(int frames, const sample_t *restrict in, sample_t *restrict out) {
  for (int i = 0; i < frames; i++)
    for (int j = 0; j < CHANNELS; j++)
      out[j * frames + i] = in[i * CHANNELS + j] * HEADROOM;
}

static unsigned long long hash = 14695981039346656037ull, seed = 1;
static double draw(void) { return (seed = seed * 48271 % 2147483647) / 1073741823.5 - 1; }
static void digest(const void *p, size_t bytes) {
  for (size_t q = 0; q < bytes; q++) hash = (hash ^ ((const unsigned char *)p)[q]) * 1099511628211ull;
}
static sample_t *fresh(size_t count) {
  sample_t *p = malloc(count * sizeof *p);
  for (size_t q = 0; q < count; q++) p[q] = draw();
  return p;
}
static void retire(sample_t *p, size_t count) { digest(p, count * sizeof *p); free(p); }

int main(void) {
  const int sizes[] = {0, 1, 2, 13, 37};
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    sample_t *in = fresh(n * CHANNELS), *out = fresh(n * CHANNELS);
    kernel(n, in, out);
    retire(in, n * CHANNELS); retire(out, n * CHANNELS);
  }
  printf("%016llx\n", hash);
}

// file: audio.h
#ifndef AUDIO_H
#define AUDIO_H

#define CHANNELS 7
#define HEADROOM 0.7f

typedef float sample_t;

void kernel(int frames, const sample_t *restrict in, sample_t *restrict out);

#endif
