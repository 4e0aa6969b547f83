// script: Function.inline([cFun("push")])
// shows: (?s)for \(.*items\[.*size\+\+\] = 
#include <cstdio>
struct Item { int key; float weight; };
struct Chunk { int size; Item *items; };
static void push(Chunk *chunk, Item item) { chunk->items[chunk->size++] = item; }
int main() {
  Item items[5];
  Chunk chunk{0, items};
  for (int i = 0; i < 5; i++) push(&chunk, {i, i * 0.5f});
  std::printf("%d %g\n", chunk.size, items[4].weight);
}
