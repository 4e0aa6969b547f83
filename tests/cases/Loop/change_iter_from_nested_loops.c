// script: Loop.change_iter([cFunDef("kernel"), cWhile()], src="by_node", dest="by_cursor", trust="no node is empty")
// shows: \*p = item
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
  for (node *m = list; m; m = m->next)
    for (int k = 0; k < m->count; k++) {
      unsigned *p = &m->items[k];
      hash = hash * 31 + (*p)++;
    }
  return hash + last.items[1];
}
