// script: Loop.change_iter([cFunDef("kernel"), cVarDef("c")], src="by_cursor", dest="by_node", trust="no node is empty")
// expect: refuse
// says: `c` belongs to the traversal
typedef struct node { struct node *next; int count; unsigned items[4]; } node;
typedef struct { node *at; int index; } cursor;

static unsigned *current(cursor *c) { return c->at ? &c->at->items[c->index] : 0; }

static unsigned *first(cursor *c, node *list) {
  c->at = list;
  c->index = 0;
  return current(c);
}

static unsigned *advance(cursor *c) {
  if (++c->index == c->at->count) return first(c, c->at->next);
  return current(c);
}

void by_cursor(node *list, void (*visit)(unsigned *)) {
  cursor c;
  for (unsigned *item = first(&c, list); item; item = advance(&c)) visit(item);
}

void by_node(node *list, void (*visit)(unsigned *)) {
  for (node *n = list; n; n = n->next)
    for (int i = 0; i < n->count; i++) (*visit)(&n->items[i]);
}

unsigned kernel(unsigned i) {
  node last = {0, 2, {i, 5}}, head = {&last, 4, {1, 2, 3, i}}, *list = &head;
  unsigned hash = 0;
  cursor c;
  for (unsigned *p = first(&c, list); p; p = advance(&c)) {
    // Order matters here.
    hash = hash * 31 + *p;
    *p += i;
  }
  hash += c.index;
  return hash + last.items[1];
}
