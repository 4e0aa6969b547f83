// script: Struct.reveal_field("inner", [cTypDef("outer")])
// expect: refuse
// says: would change a size or a type
typedef struct { char c; double d; } pair;
typedef struct { char kind; pair inner; } outer;
static outer one;
enum { BYTES = sizeof one };
int kernel(void) { return one.inner.c + BYTES; }
