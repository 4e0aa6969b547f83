// script: Struct.reveal_field("pos", [cTypDef("particle")])
// expect: refuse
// says: `particle` is public.*`kernel`
typedef struct { double x, y; } vect;
typedef struct { vect pos; } particle;
void kernel(particle *p) { p->pos.x = 1; }
