// script: Loop.tile(4, [cFor("i")])
// args: n=9
struct list {
  int length;
  int cells[40];
};
void kernel(struct list *list, int n) {
  list->length = n;
  for (int i = 0; i < list->length; i++)
    list->cells[i] = i;
}
