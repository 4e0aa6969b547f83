// script: Arith.simpl([cFunDef("kernel")])
#include <stddef.h>
struct pair { int a, b; };
#define GAP (offsetof(struct pair, b) - offsetof(struct pair, a))
unsigned long kernel(unsigned long n) { return n * 1 + GAP; }
