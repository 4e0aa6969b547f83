#include "model.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static float *filled(size_t count, float mean, float spread) {
  static unsigned state = 12345;
  float *cells = malloc(count * sizeof *cells);
  if (!cells) {
    perror("transformer");
    exit(1);
  }
  for (size_t i = 0; i < count; i++) {
    state = state * 1664525 + 1013904223;
    cells[i] = mean + spread * ((state >> 8) / 8388608.0f - 1);
  }
  return cells;
}

Model make_model(Config c) {
  size_t square = (size_t)c.layers * c.width * c.width, wide = (size_t)c.layers * c.width * c.hidden;
  size_t cache = (size_t)c.layers * c.context * c.width;
  float spread = sqrtf(3.0f / c.width);
  Model model = {.config = c};
  Weights *w = &model.weights;
  w->embedding = filled((size_t)c.vocabulary * c.width, 0, 0.1f);
  w->attention_gain = filled((size_t)c.layers * c.width, 1, 0.1f);
  w->mlp_gain = filled((size_t)c.layers * c.width, 1, 0.1f);
  w->final_gain = filled(c.width, 1, 0.1f);
  w->query = filled(square, 0, spread);
  w->key = filled(square, 0, spread);
  w->value = filled(square, 0, spread);
  w->mix = filled(square, 0, spread);
  w->gate = filled(wide, 0, spread);
  w->up = filled(wide, 0, spread);
  w->down = filled(wide, 0, spread);
  model.keys = filled(cache, 0, 0);
  model.values = filled(cache, 0, 0);
  return model;
}

void free_model(Model *model) {
  Weights *w = &model->weights;
  float *all[] = {w->embedding, w->attention_gain, w->mlp_gain, w->final_gain, w->query, w->key, w->value,
                  w->mix, w->gate, w->up, w->down, model->keys, model->values};
  for (size_t i = 0; i < sizeof all / sizeof *all; i++) free(all[i]);
}
