// script: Rewrite.chain(["halve: x >> 1"], [cWrite(), dRHS], rules=["halve: uint; a / 2 => a >> 1; always"])
// shows: x >> 1
// says: halve
void kernel(unsigned *a, unsigned x) { a[0] = x / 2; }
