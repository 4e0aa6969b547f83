// script: Variable.bind("next", [sExpr("rows + 1")])
// expect: refuse
// says: `width` is the length of some rows, and may change while `rows` is in use
int width;
void resize(void);
double kernel(double rows[][width]) {
  resize();
  return (rows + 1)[1][0];
}
