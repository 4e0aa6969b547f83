#include "model.h"
#include <math.h>

void matvec(float *out, const float *matrix, const float *x, int rows, int columns) {
  for (int r = 0; r < rows; r++) {
    float sum = 0;
    for (int c = 0; c < columns; c++) sum += matrix[r * columns + c] * x[c];
    out[r] = sum;
  }
}

void rmsnorm(float *out, const float *x, const float *gain, int n) {
  float squares = 0;
  for (int i = 0; i < n; i++) squares += x[i] * x[i];
  float scale = 1 / sqrtf(squares / n + 1e-5f);
  for (int i = 0; i < n; i++) out[i] = gain[i] * (scale * x[i]);
}

void softmax(float *x, int n) {
  float peak = x[0], total = 0;
  for (int i = 1; i < n; i++)
    if (x[i] > peak) peak = x[i];
  for (int i = 0; i < n; i++) {
    x[i] = expf(x[i] - peak);
    total += x[i];
  }
  for (int i = 0; i < n; i++) x[i] /= total;
}

/* Turns each pair of a head's numbers by an angle that grows with the position. */
void rotate(float *x, int width, int head_size, int position) {
  for (int pair = 0; pair < head_size; pair += 2) {
    float angle = position * powf(10000, -(float)pair / head_size), c = cosf(angle), s = sinf(angle);
    for (int i = pair; i < width; i += head_size) {
      float a = x[i], b = x[i + 1];
      x[i] = a * c - b * s;
      x[i + 1] = a * s + b * c;
    }
  }
}

void attend(float *out, const float *query, const float *keys, const float *values, float *scores, int length,
            int width, int heads) {
  int size = width / heads;
  for (int h = 0; h < heads; h++) {
    const float *q = query + h * size;
    for (int t = 0; t < length; t++) {
      const float *k = keys + t * width + h * size;
      float score = 0;
      for (int i = 0; i < size; i++) score += q[i] * k[i];
      scores[t] = score / sqrtf(size);
    }
    softmax(scores, length);
    float *o = out + h * size;
    for (int i = 0; i < size; i++) o[i] = 0;
    for (int t = 0; t < length; t++) {
      const float *v = values + t * width + h * size;
      for (int i = 0; i < size; i++) o[i] += scores[t] * v[i];
    }
  }
}
