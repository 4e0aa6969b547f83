#ifndef MACROS_H
#define MACROS_H
#ifndef COLS
#define COLS 5
#endif
#define PAD (COLS + 2)
#define REAL float
#ifdef COLUMN_MAJOR
#define IDX(i, j) ((j) * PAD + (i))
#else
#define IDX(i, j) ((i) * PAD + (j))
#endif
static inline REAL half(REAL x) { return x / 2; }
#endif
