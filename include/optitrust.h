/* optitrust.h: index and allocation macros, and contracts. It is plain C, and needs no library. */
#ifndef OPTITRUST_H
#define OPTITRUST_H

#include <stdlib.h>

/* The offset of a cell in a row-major matrix: the lengths, then the indices. */
#define MINDEX1(n1, i1) (i1)
#define MINDEX2(n1, n2, i1, i2) ((i1) * (n2) + (i2))
#define MINDEX3(n1, n2, n3, i1, i2, i3) (MINDEX2(n1, n2, i1, i2) * (n3) + (i3))
#define MINDEX4(n1, n2, n3, n4, i1, i2, i3, i4) (MINDEX3(n1, n2, n3, i1, i2, i3) * (n4) + (i4))

/* MALLOC2(float, m, n). */
#define MALLOC1(type, n1) ((type *)malloc(sizeof(type) * (n1)))
#define MALLOC2(type, n1, n2) ((type *)malloc(sizeof(type) * (n1) * (n2)))
#define MALLOC3(type, n1, n2, n3) ((type *)malloc(sizeof(type) * (n1) * (n2) * (n3)))
#define MALLOC4(type, n1, n2, n3, n4) ((type *)malloc(sizeof(type) * (n1) * (n2) * (n3) * (n4)))

#define MFREE(p) free(p)
#define MFREE1(n1, p) free(p)
#define MFREE2(n1, n2, p) free(p)
#define MFREE3(n1, n2, n3, p) free(p)
#define MFREE4(n1, n2, n3, n4, p) free(p)

/* A division that leaves no remainder. */
#define exact_div(a, b) ((a) / (b))
/* Any index below n. */
#define ANY(n) 0

#endif
