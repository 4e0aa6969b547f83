// script: Function.insert("// Adds one item.\nstatic void add(chunk *c, vect v) {\n  for (;;) {\n    // One thread at a time.\n    #pragma omp critical\n    {\n      if (c->size == LIMIT) c->size = 0;\n    }\n    c->items[c->size++] = v;\n    break;\n  }\n}", [tBefore, cFunDef("kernel")])
// script: Expr.replace_fun("add", [cCall("push")], trust="the chunk is never full")
// script: Instr.delete([cFunDef("push")])
// script: Struct.reveal_field("items", [cTypDef("chunk")])
// script: Function.insert("static const int FIRST = 0;\nstatic double first_x(const struct chunk *c) { return c->itemsX[FIRST]; }", [tBefore, cFunDef("kernel")])
// script: Expr.replace("first_x(&c)", [cFunDef("kernel"), sExpr("c.itemsX[0]")], trust="the same cell")
// script: Function.inline([cCall("first_x")])
// shows: // Adds one item.\nstatic void add
// shows: // One thread at a time.\s+#pragma omp critical
// shows: c->size == LIMIT
// shows: c->itemsY\[
#define LIMIT 16
typedef struct { double x, y; } vect;
typedef struct chunk { int size; vect items[LIMIT]; } chunk;
static void push(chunk *c, vect v) { c->items[c->size++] = v; }
double kernel(double x) {
  chunk c = {0};
  for (int i = 0; i < LIMIT; i++) push(&c, (vect){x, i});
  return c.items[0].x + c.items[5].y;
}
