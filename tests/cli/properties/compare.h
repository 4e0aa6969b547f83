/* What `compare.c` needs to know of each pair of kernels. */
struct cells {
  enum { REAL, INTEGER, TRUTH } kind;
  /* In bytes: one number, the whole cell, what precedes its numbers, and the array's distance from an aligned address. */
  int number, size, tag, skew;
};

struct arrays {
  struct cells line, flat, grid;
  /* Whether `b` may overlap `a`, and so on; and whether the floats of `w` may be the integers of `u`. */
  int may_overlap, is_punned;
};

typedef double kernel(int n, int m, int ld, int lo, int hi, int far, void *a, void *b, void *p, void *q, void *g, void *h,
                      void *w, void *u, void *at);

/* Ends with a null seed. */
extern const struct pair {
  const char *seed;
  kernel *before, *after;
  struct arrays arrays;
  int is_backwards;
} pairs[];
