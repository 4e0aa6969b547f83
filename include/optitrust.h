/* optitrust.h: contracts, and macros for matrices. It is C and C++, costs nothing at run time, and needs no library. */
#ifndef OPTITRUST_H
#define OPTITRUST_H

/* Variadic macros and names with two underscores then give no warning, in C89 either. */
#ifdef __GNUC__
#pragma GCC system_header
#endif

#include <stdlib.h>

/* `bool` and the fixed-width integers. A file that has its own defines OPTITRUST_NO_TYPES first. */
#if !defined(OPTITRUST_NO_TYPES) && (defined(__cplusplus) || defined(__STDC_VERSION__) && __STDC_VERSION__ >= 199901L)
#include <stdint.h>
#if !defined(__cplusplus) && !defined(bool)
#include <stdbool.h>
#endif
#endif

/* The offset of a cell in a row-major matrix: the lengths, then the indices. */
#define MINDEX0() 0
#define MINDEX1(n1, i1) (i1)
#define MINDEX2(n1, n2, i1, i2) ((i1) * (n2) + (i2))
#define MINDEX3(n1, n2, n3, i1, i2, i3) (((i1) * (n2) + (i2)) * (n3) + (i3))
#define MINDEX4(n1, n2, n3, n4, i1, i2, i3, i4) ((((i1) * (n2) + (i2)) * (n3) + (i3)) * (n4) + (i4))

/* MALLOC2(float, m, n) or MALLOC2(m, n, sizeof(float)). The last argument starts with a word, a number or `(`. */
#define MALLOC1(a, b) OPTITRUST_FORM(b)(MALLOC, a, (size_t)(b))
#define MALLOC2(a, b, c) OPTITRUST_FORM(c)(MALLOC, a, (size_t)(b) * (size_t)(c))
#define MALLOC3(a, b, c, d) OPTITRUST_FORM(d)(MALLOC, a, (size_t)(b) * (size_t)(c) * (size_t)(d))
#define MALLOC4(a, b, c, d, e) OPTITRUST_FORM(e)(MALLOC, a, (size_t)(b) * (size_t)(c) * (size_t)(d) * (size_t)(e))

/* The same, with cells that are zero. */
#define CALLOC1(a, b) OPTITRUST_FORM(b)(CALLOC, a, (size_t)(b))
#define CALLOC2(a, b, c) OPTITRUST_FORM(c)(CALLOC, a, (size_t)(b) * (size_t)(c))
#define CALLOC3(a, b, c, d) OPTITRUST_FORM(d)(CALLOC, a, (size_t)(b) * (size_t)(c) * (size_t)(d))
#define CALLOC4(a, b, c, d, e) OPTITRUST_FORM(e)(CALLOC, a, (size_t)(b) * (size_t)(c) * (size_t)(d) * (size_t)(e))

/* One cell: MALLOC0(float) or MALLOC0(sizeof(float)). A file may have its own MALLOC and CALLOC. */
#define MALLOC0(a) OPTITRUST_FORM(a)(MALLOC0, a, ~)
#define CALLOC0(a) OPTITRUST_FORM(a)(CALLOC0, a, ~)
#ifndef MALLOC
#define MALLOC(type) ((type *)malloc(sizeof(type)))
#endif
#ifndef CALLOC
#define CALLOC(type) ((type *)calloc(1, sizeof(type)))
#endif

#define MFREE(p) free(p)
#define MFREE0(p) free(p)
#define MFREE1(n1, p) free(p)
#define MFREE2(n1, n2, p) free(p)
#define MFREE3(n1, n2, n3, p) free(p)
#define MFREE4(n1, n2, n3, n4, p) free(p)

/* A division that leaves no remainder. */
#define exact_div(a, b) ((a) / (b))

/* OPTITRUST_FORM gives OPTITRUST_SIZED if its argument starts with `sizeof`, and else OPTITRUST_TYPED. */
#define OPTITRUST_TYPED(how, type, cells) OPTITRUST_TYPED_##how(type, cells)
#define OPTITRUST_TYPED_MALLOC(type, cells) ((type *)malloc(sizeof(type) * cells))
#define OPTITRUST_TYPED_CALLOC(type, cells) ((type *)calloc(cells, sizeof(type)))
#define OPTITRUST_TYPED_MALLOC0(type, none) ((type *)malloc(sizeof(type)))
#define OPTITRUST_TYPED_CALLOC0(type, none) ((type *)calloc(1, sizeof(type)))
#define OPTITRUST_SIZED(how, first, bytes) OPTITRUST_SIZED_##how(first, bytes)
#define OPTITRUST_SIZED_MALLOC(n1, bytes) malloc((size_t)(n1) * bytes)
#define OPTITRUST_SIZED_CALLOC(n1, bytes) calloc((size_t)(n1), bytes)
#define OPTITRUST_SIZED_MALLOC0(bytes, none) malloc(bytes)
#define OPTITRUST_SIZED_CALLOC0(bytes, none) calloc(1, bytes)
#define OPTITRUST_FORM(last) OPTITRUST_SECOND(OPTITRUST_IF_BRACKET last, OPTITRUST_WORD, ~)(last)
#define OPTITRUST_IF_BRACKET(...) ~, OPTITRUST_BRACKET,
#define OPTITRUST_BRACKET(last) OPTITRUST_TYPED
#define OPTITRUST_WORD(last) OPTITRUST_SECOND(OPTITRUST_IF_##last, OPTITRUST_TYPED, ~)
#define OPTITRUST_IF_sizeof ~, OPTITRUST_SIZED,
#define OPTITRUST_SECOND(...) OPTITRUST_SECOND_OF(__VA_ARGS__)
#define OPTITRUST_SECOND_OF(first, second, ...) second

#ifdef __GNUC__
#define OPTITRUST_UNUSED __attribute__((__unused__))
#define OPTITRUST_WEAK __attribute__((__weak__))
#else
#define OPTITRUST_UNUSED
#define OPTITRUST_WEAK
#endif

/* Ghosts take any arguments. Only `__ghost(assume, "P := i < n")` has a meaning: a fact that is trusted. */
#define __ghost(...) OPTITRUST_GHOST(#__VA_ARGS__)
#define __ghost_end(...) OPTITRUST_GHOST("")
#define __GHOST_BEGIN(...) OPTITRUST_GHOST("")
#define __GHOST_END(...) OPTITRUST_GHOST("")
#define __reverts(...) OPTITRUST_GHOST("")

/* `const __ghost_fn focus = __ghost_begin(...);` names a ghost for its `__ghost_end`. */
typedef int __ghost_fn OPTITRUST_UNUSED;
#define __ghost_begin(...) OPTITRUST_GHOST_VALUE

/* `__ghost_ret name() {...}` and `__GHOST(name) {...}` define ghost functions. With more arguments, that is `__ghost`. */
typedef void __ghost_ret;
#define __GHOST(...) OPTITRUST_NINTH(__VA_ARGS__, __ghost, __ghost, __ghost, __ghost, __ghost, __ghost, __ghost, OPTITRUST_GHOST_FUNCTION, ~)(__VA_ARGS__)
#define OPTITRUST_NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define OPTITRUST_GHOST_FUNCTION(name) OPTITRUST_LINKAGE __ghost_ret optitrust_ghost_##name(void)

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
void __xpreserves(const char *);
void __only_this_iteration_modifies(const char *);
void __xconsumes(const char *);
void __xproduces(const char *);
void __sreads(const char *);
void __seq_reads(const char *);
void __smodifies(const char *);
void __spreserves(const char *);
void __pure(void);
void __admitted(void);
void __strict(void);
int __optitrust_ghost(const char *);
#define OPTITRUST_GHOST(arguments) __optitrust_ghost(arguments)
#define OPTITRUST_GHOST_VALUE __optitrust_ghost("")
#define OPTITRUST_LINKAGE
#ifdef __cplusplus
/* g++ takes no call as an attribute's first argument. */
#define __contract(...) __attribute__((optitrust_contract(0, __VA_ARGS__)))
#else
#define __contract(...) __attribute__((optitrust_contract(__VA_ARGS__)))
#endif
int ANY(long);

#else

#ifdef __cplusplus
#define OPTITRUST_CLAUSE ((void)0)
#else
/* To a compiler a clause is an idle declaration, so that in C89 other declarations may follow it. */
#define OPTITRUST_CLAUSE extern void optitrust_clause(void)
#endif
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
#define __xpreserves(formulas) OPTITRUST_CLAUSE
#define __only_this_iteration_modifies(formulas) OPTITRUST_CLAUSE
#define __xconsumes(formulas) OPTITRUST_CLAUSE
#define __xproduces(formulas) OPTITRUST_CLAUSE
#define __sreads(formulas) OPTITRUST_CLAUSE
#define __seq_reads(formulas) OPTITRUST_CLAUSE
#define __smodifies(formulas) OPTITRUST_CLAUSE
#define __spreserves(formulas) OPTITRUST_CLAUSE
#define __pure() OPTITRUST_CLAUSE
#define __admitted() OPTITRUST_CLAUSE
#define __strict() OPTITRUST_CLAUSE
#define OPTITRUST_GHOST(arguments) ((void)0)
#ifdef __GNUC__
#define OPTITRUST_GHOST_VALUE __extension__({ 0; })
#else
#define OPTITRUST_GHOST_VALUE 0
#endif
/* A header of ghost functions may be included by several files of one program. */
#define OPTITRUST_LINKAGE OPTITRUST_WEAK
/* The clauses of a function without a body: `void clear(float *p) __contract(__writes("p ~> Cell"));`. */
#define __contract(...)
/* Any index below n. */
#define ANY(n) ((void)(n), 0)

#endif
#endif
