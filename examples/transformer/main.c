/* transformer [PROMPT [TOKENS]]: reads the prompt, then takes the likeliest letter, again and again. */
#include "model.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CONTEXT = 256, VOCABULARY = 256 };

int main(int argc, char **argv) {
  const char *prompt = argc > 1 ? argv[1] : "Once upon a time, a plain loop in a small program wished to be faster.";
  int length = strlen(prompt), wanted = argc > 2 ? atoi(argv[2]) : 50;
  if (length < 1 || wanted < 0 || wanted > CONTEXT - length) {
    fprintf(stderr, "the prompt and the answer must have from 1 to %d letters in all\n", CONTEXT);
    return 1;
  }
  Model model = make_model((Config){288, 768, 4, 6, VOCABULARY, CONTEXT});
  unsigned char tokens[CONTEXT];
  float logits[VOCABULARY];
  memcpy(tokens, prompt, length);

  clock_t start = clock();
  forward(&model, tokens, 0, length, logits);
  clock_t read = clock();
  for (int end = length; end < length + wanted; end++) {
    int best = 'a';
    for (int letter = 'b'; letter <= 'z'; letter++)
      if (logits[letter] > logits[best]) best = letter;
    printf("%c %.5f\n", best, logits[best]);
    tokens[end] = best;
    forward(&model, tokens, end, 1, logits);
  }
  printf("prompt: %.1f ms, answer: %.1f ms\n", 1e3 * (read - start) / CLOCKS_PER_SEC, 1e3 * (clock() - read) / CLOCKS_PER_SEC);
  free_model(&model);
  return 0;
}
