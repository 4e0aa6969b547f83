// script: Instr.set_atomic([cPlusEq()])
// expect: refuse
// says: `p->count` may be misaligned
struct tally { char tag; int count; } __attribute__((packed));
void kernel(struct tally *p) { p->count += 2; }
