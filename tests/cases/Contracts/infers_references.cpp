// command: check
// flags: --infer
// shows: __reads\("&from ~> Cell"\);\n  __reads\("from.cells ~> Matrix1\(from.n\)"\);\n  __modifies\("&total ~> Cell"\);
struct vector { int n; float *cells; };
void add_up(const vector &from, double &total) {
  for (int i = 0; i < from.n; i++) total += from.cells[i];
}
