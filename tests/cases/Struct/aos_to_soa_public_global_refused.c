// script: Struct.aos_to_soa([cVarDef("table")])
// expect: refuse
// says: visible to other files
typedef struct { double x, y; } vect;
vect table[4];
void kernel(int i) { table[i].y = i; }
