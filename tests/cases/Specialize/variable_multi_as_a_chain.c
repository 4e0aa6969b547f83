// script: Specialize.variable_multi([("w", 3), ("cn", 1)], [cFunBody("kernel"), cFor("i")], mark_then=fst, mark_else="rest")
// script: Loop.unroll([nbMulti, cMark("w"), cFor("k")])
// script: Loop.collapse([nbMulti, cMark("w"), cFor("i")])
// script: Loop.swap([cMark("rest"), cFor("i")])
// shows: \} else if \(cn == 1\)
// args: n=9 cn=2 w=3
// args: n=9 cn=1 w=4
// args: n=9 cn=3 w=2
void kernel(int n, int cn, int w, const unsigned char *S, unsigned short *D) {
  // each pixel
  for (int i = 0; i < n; i++)
    for (int c = 0; c < cn; c++) {
      unsigned short s = 0;
      for (int k = i; k < i + w; k++) s += S[k * cn + c];
      D[i * cn + c] = s;
    }
}
