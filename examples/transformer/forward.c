#include "model.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The second half of a layer, for each of `count` tokens. */
static void feed_forward(float *states, int count, int width, int hidden, const float *gain, const float *gate,
                         const float *up, const float *down) {
  for (int t = 0; t < count; t++) {
    float *normal = malloc(width * sizeof(float));
    float *gated = malloc(hidden * sizeof(float));
    float *raised = malloc(hidden * sizeof(float));
    float *change = malloc(width * sizeof(float));
    rmsnorm(normal, states + t * width, gain, width);
    matvec(gated, gate, normal, hidden, width);
    matvec(raised, up, normal, hidden, width);
    for (int i = 0; i < hidden; i++) gated[i] = gated[i] / (1 + expf(-gated[i])) * raised[i];
    matvec(change, down, gated, width, hidden);
    for (int i = 0; i < width; i++) states[t * width + i] += change[i];
    free(change);
    free(raised);
    free(gated);
    free(normal);
  }
}

static void self_attention(const Model *model, int layer, float *states, int first, int count) {
  const Config *c = &model->config;
  const Weights *w = &model->weights;
  int width = c->width, matrix = layer * width * width;
  float *keys = model->keys + layer * c->context * width, *values = model->values + layer * c->context * width;
  float normal[width], query[width], mixed[width], scores[c->context];
  for (int t = 0; t < count; t++) {
    int position = first + t;
    rmsnorm(normal, states + t * width, w->attention_gain + layer * width, width);
    matvec(query, w->query + matrix, normal, width, width);
    matvec(keys + position * width, w->key + matrix, normal, width, width);
    matvec(values + position * width, w->value + matrix, normal, width, width);
    rotate(query, width, width / c->heads, position);
    rotate(keys + position * width, width, width / c->heads, position);
    attend(mixed, query, keys, values, scores, position + 1, width, c->heads);
    matvec(normal, w->mix + matrix, mixed, width, width);
    for (int i = 0; i < width; i++) states[t * width + i] += normal[i];
  }
}

void forward(const Model *model, const unsigned char *tokens, int first, int count, float *logits) {
  const Config *c = &model->config;
  const Weights *w = &model->weights;
  int width = c->width;
  float *states = malloc(sizeof(float) * count * width), last[width];
  if (!states) abort();
  for (int t = 0; t < count; t++) memcpy(states + t * width, w->embedding + tokens[first + t] * width, sizeof last);
  for (int layer = 0; layer < c->layers; layer++) {
    int wide = layer * width * c->hidden;
    self_attention(model, layer, states, first, count);
    feed_forward(states, count, width, c->hidden, w->mlp_gain + layer * width, w->gate + wide, w->up + wide,
                 w->down + wide);
  }
  rmsnorm(last, states + (count - 1) * width, w->final_gain, width);
  matvec(logits, w->embedding, last, c->vocabulary, width);
  free(states);
}
