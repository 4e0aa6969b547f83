/* A small decoder-only transformer over bytes. Its weights are random, so what it writes is nonsense. */
#ifndef MODEL_H
#define MODEL_H

typedef struct {
  int width, hidden, layers, heads, vocabulary, context;
} Config;

/* Each matrix has one row for each output, and the layers' matrices lie end to end. */
typedef struct {
  float *embedding, *attention_gain, *mlp_gain, *final_gain;
  float *query, *key, *value, *mix, *gate, *up, *down;
} Weights;

typedef struct {
  Config config;
  Weights weights;
  float *keys, *values; /* layers x context x width */
} Model;

Model make_model(Config config);
void free_model(Model *model);

/* Runs the tokens from position `first` on, and leaves the scores for the next in `logits`. */
void forward(const Model *model, const unsigned char *tokens, int first, int count, float *logits);

void matvec(float *out, const float *matrix, const float *x, int rows, int columns);
void rmsnorm(float *out, const float *x, const float *gain, int n);
void softmax(float *x, int n);
void rotate(float *x, int width, int head_size, int position);
void attend(float *out, const float *query, const float *keys, const float *values, float *scores, int length,
            int width, int heads);

#endif
