// script: Specialize.assume("p->size", 3, [cFunDef("kernel")])
// expect: unusable
// says: uses no parameter, global, field or cell `p->size`
typedef struct { unsigned size : 4; } shape;
int kernel(const shape *p) { return p->size - 4 < 0; }
