# Harris corners in strips of rows: optitrust replay harris.star harris.c -o fast.c --fp relaxed
# Under --fp strict, add --set by_columns=False: the sums then keep the source's order.
strip = param("strip", 128)
by_columns = param("by_columns", True)
kernel = cFunDef("harris")

def declarations(names):
    return [nbMulti, kernel, cVarDefs(names)]

def stage(array, index = "y"):
    return [kernel, cFor(index, body = [cArrayWrite(array)])]

def stages(arrays):
    return [nbMulti, kernel, cOr([[cFor("y", body = [cArrayWrite(array)])] for array in arrays])]

big_step("Bring the stages together")
Function.inline([nbMulti, kernel, cFuns(["luminance", "filter3x3", "product", "response"])])
Matrix.recover_dims(declarations(["gray", "ix", "iy", "ixx", "ixy", "iyy", "sxx", "sxy", "syy"]))
Matrix.elim(declarations(["ixx", "ixy", "iyy"]))

if by_columns:
    big_step("Sum each box by column, then by row")
    for name in ["xx", "xy", "yy"]:
        Matrix.inline_constant(stage("s" + name))
        Reduce.split(stage("s" + name) + [cPlusEq()], into = "c" + name)
        Loop.hoist_alloc([kernel, cVarDef("c" + name)])
        Loop.fission([tAfter] + stage("c" + name, "x"))
    Stencil.fusion_targets(stages(["cxx", "cxy", "cyy"]), nest_of = 2)

big_step("Make one expression of each window")
Stencil.flatten([nbMulti, kernel, cFor("y")])
Matrix.elim(declarations(["sxx", "sxy", "syy"]))
Stencil.fusion_targets(stages(["ix", "iy"]), nest_of = 2)
Arith.simpl([nbMulti, kernel, cFor("x")])

big_step("Work in strips, and keep few rows")
Stencil.fusion_targets_tile([strip], [nbMulti, kernel, cFor("y")])
Matrix.storage_folding(declarations(["gray", "ix", "iy"]), dim = 0, size = 4)
if by_columns:
    Matrix.storage_folding(declarations(["cxx", "cxy", "cyy"]), dim = 0, size = 1)

big_step("Use every lane and core")
Omp.simd([nbMulti, kernel, cFor("x")])
Omp.parallel_for([kernel, cFor("by")])
Loop.prefetch([kernel, cFor("by"), cFor("y")])
