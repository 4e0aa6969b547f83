/* optitrust.h: contracts, and macros for matrices. It is plain C, costs nothing at run time, and needs no library. */
#ifndef OPTITRUST_H
#define OPTITRUST_H

/* Variadic macros and names with two underscores then give no warning, in C89 either. */
#ifdef __GNUC__
#pragma GCC system_header
#endif

#include <stdlib.h>

/* The offset of a cell in a row-major matrix: the lengths, then the indices. */
#define MINDEX1(n1, i1) (i1)
#define MINDEX2(n1, n2, i1, i2) ((i1) * (n2) + (i2))
#define MINDEX3(n1, n2, n3, i1, i2, i3) (((i1) * (n2) + (i2)) * (n3) + (i3))
#define MINDEX4(n1, n2, n3, n4, i1, i2, i3, i4) ((((i1) * (n2) + (i2)) * (n3) + (i3)) * (n4) + (i4))

/* MALLOC2(float, m, n) or MALLOC2(m, n, sizeof(float)). The last argument starts with a word, a number or `(`. */
#define MALLOC1(a, b) OPTITRUST_FORM(b)(a, (size_t)(b))
#define MALLOC2(a, b, c) OPTITRUST_FORM(c)(a, (size_t)(b) * (size_t)(c))
#define MALLOC3(a, b, c, d) OPTITRUST_FORM(d)(a, (size_t)(b) * (size_t)(c) * (size_t)(d))
#define MALLOC4(a, b, c, d, e) OPTITRUST_FORM(e)(a, (size_t)(b) * (size_t)(c) * (size_t)(d) * (size_t)(e))

#define MFREE(p) free(p)
#define MFREE1(n1, p) free(p)
#define MFREE2(n1, n2, p) free(p)
#define MFREE3(n1, n2, n3, p) free(p)
#define MFREE4(n1, n2, n3, n4, p) free(p)

/* A division that leaves no remainder. */
#define exact_div(a, b) ((a) / (b))

/* OPTITRUST_FORM gives OPTITRUST_SIZED if its argument starts with `sizeof`, and else OPTITRUST_TYPED. */
#define OPTITRUST_TYPED(type, cells) ((type *)malloc(sizeof(type) * cells))
#define OPTITRUST_SIZED(n1, bytes) malloc((size_t)(n1) * bytes)
#define OPTITRUST_FORM(last) OPTITRUST_SECOND(OPTITRUST_IF_BRACKET last, OPTITRUST_WORD, ~)(last)
#define OPTITRUST_IF_BRACKET(...) ~, OPTITRUST_BRACKET,
#define OPTITRUST_BRACKET(last) OPTITRUST_TYPED
#define OPTITRUST_WORD(last) OPTITRUST_SECOND(OPTITRUST_IF_##last, OPTITRUST_TYPED, ~)
#define OPTITRUST_IF_sizeof ~, OPTITRUST_SIZED,
#define OPTITRUST_SECOND(...) OPTITRUST_SECOND_OF(__VA_ARGS__)
#define OPTITRUST_SECOND_OF(first, second, ...) second

/* Ghosts take any arguments, and are never needed. */
#define __ghost(...) OPTITRUST_GHOST
#define __ghost_begin(...) OPTITRUST_GHOST
#define __ghost_end(...) OPTITRUST_GHOST
#define __GHOST(...) OPTITRUST_GHOST
#define __GHOST_BEGIN(...) OPTITRUST_GHOST
#define __GHOST_END(...) OPTITRUST_GHOST

#ifdef __OPTITRUST__

/* OptiTrust reads the clauses as calls. */
void __reads(const char *);
void __modifies(const char *);
void __preserves(const char *);
void __writes(const char *);
void __consumes(const char *);
void __produces(const char *);
void __requires(const char *);
void __ensures(const char *);
void __xreads(const char *);
void __xwrites(const char *);
void __xmodifies(const char *);
void __xconsumes(const char *);
void __xproduces(const char *);
void __sreads(const char *);
void __seq_reads(const char *);
void __smodifies(const char *);
void __pure(void);
void __admitted(void);
void __strict(void);
void __optitrust_ghost(void);
#define OPTITRUST_GHOST __optitrust_ghost()
#define __contract(...) __attribute__((optitrust_contract(__VA_ARGS__)))
int ANY(long);

#else

/* To a compiler a clause is an idle declaration, so that in C89 other declarations may follow it. */
#define OPTITRUST_CLAUSE extern void optitrust_clause(void)
#define __reads(formulas) OPTITRUST_CLAUSE
#define __modifies(formulas) OPTITRUST_CLAUSE
#define __preserves(formulas) OPTITRUST_CLAUSE
#define __writes(formulas) OPTITRUST_CLAUSE
#define __consumes(formulas) OPTITRUST_CLAUSE
#define __produces(formulas) OPTITRUST_CLAUSE
#define __requires(formulas) OPTITRUST_CLAUSE
#define __ensures(formulas) OPTITRUST_CLAUSE
#define __xreads(formulas) OPTITRUST_CLAUSE
#define __xwrites(formulas) OPTITRUST_CLAUSE
#define __xmodifies(formulas) OPTITRUST_CLAUSE
#define __xconsumes(formulas) OPTITRUST_CLAUSE
#define __xproduces(formulas) OPTITRUST_CLAUSE
#define __sreads(formulas) OPTITRUST_CLAUSE
#define __seq_reads(formulas) OPTITRUST_CLAUSE
#define __smodifies(formulas) OPTITRUST_CLAUSE
#define __pure() OPTITRUST_CLAUSE
#define __admitted() OPTITRUST_CLAUSE
#define __strict() OPTITRUST_CLAUSE
#define OPTITRUST_GHOST ((void)0)
/* The clauses of a function without a body: `void clear(float *p) __contract(__writes("p ~> Cell"));`. */
#define __contract(...)
/* Any index below n. */
#define ANY(n) ((void)(n), 0)

#endif
#endif
