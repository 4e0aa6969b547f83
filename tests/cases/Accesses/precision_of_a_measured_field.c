// script: Accesses.precision("double", [cTypDef("row")], field="cells")
// expect: refuse
// says: would change a size or a type
typedef struct { float cells[4]; } row;
static row first;
int kernel(void) { return sizeof first.cells / sizeof(float); }
