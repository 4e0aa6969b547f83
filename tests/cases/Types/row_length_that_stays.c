// script: Variable.bind("next", [sExpr("rows + 1")])
// shows: double \(\*const next\)\[n\]
// args: n=8
double kernel(int n, double rows[8][n]) {
  rows[0][0] = 1;
  return (rows + 1)[1][0];
}
