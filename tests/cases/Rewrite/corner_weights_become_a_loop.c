// script: options(fp="relaxed")
// script: Rewrite.equiv_at("double a; ==> 1. - a == (1. + (-1.) * a)", [nbMulti, cWrite(), dRHS, sExprRegexp("^1\\. - r.$")])
// script: Rewrite.equiv_at("double a; ==> a == (0. + 1. * a)", [cArrayWrite("w", index=[sExpr("1")]), cVar("rY")])
// script: Rewrite.equiv_at("double a; ==> a == (0. + 1. * a)", [cArrayWrite("w", index=[sExpr("2")]), cVar("rX")])
// script: Rewrite.equiv_at("double a; ==> a == (0. + 1. * a)", [nbMulti, cArrayWrite("w", index=[sExpr("3")]), cVarReg("r[XY]")])
// script: Variable.intro_pattern_array([nbMulti, cWrite(), dRHS], const=True, pattern_aux_vars="double rX, rY", pattern_vars="double coefX, signX, coefY, signY", pattern="(coefX + signX * rX) * (coefY + signY * rY)")
// script: Loop.fold_instrs([cWrite()], index="corner")
// shows: w\[corner\] = \(coefX\[corner\] \+ signX\[corner\] \* rX\) \* \(coefY\[corner\] \+ signY\[corner\] \* rY\);
// shows: const double coefY\[4\] = \{1\., 0\., 1\., 0\.\};
void kernel(double *w, double rX, double rY) {
  w[0] = (1. - rX) * (1. - rY);
  w[1] = (1. - rX) * rY;
  w[2] = rX * (1. - rY);
  w[3] = rX * rY;
}
