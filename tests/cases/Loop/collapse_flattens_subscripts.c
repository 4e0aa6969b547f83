// script: Loop.collapse([cFor("i")], index="ic")
// shows: D\[ic\]
// lacks: %|else
void kernel(int n, int cn, const unsigned char *S, unsigned short *D) {
  for (int i = 0; i < n; i++)
    for (int c = 0; c < cn; c++) D[i * cn + c] = S[i * cn + c] + S[(i + 1) * cn + c];
}
