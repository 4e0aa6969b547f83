// script: Struct.set_explicit([cWrite()])
// expect: refuse
// says: `word` is a union
typedef union { int i; float f; } word;
void kernel(word *a) { a[0] = a[1]; }
