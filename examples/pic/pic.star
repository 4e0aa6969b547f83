# Derives the optimised simulation from pic.c. docs/pic.md gives the argument behind each trusted step.
options(fp="relaxed", vector_bytes=0)
single = param("single", False)  # store positions as float
block = param("block", 8)  # cells along each side of a block
if block not in [2, 4, 8, 16, 32]:
    fail("block must be a power of two from 2 to 32")

AXES = ["X", "Y", "Z"]
acceleration = cFunDef("acceleration")
weights = cFunDef("corner_weights")
place = cFunDef("place")
step = cFunDef("step")
steps = cFunDefs(["start_leap_frog", "step"])

big_step("Turn iterators into loops over chunks")
Loop.change_iter([nbMulti, steps, cVarDef("it")], src="bag_for_each", dest="bag_for_each_by_chunk",
                 trust="no chunk is empty, and the loops do not change the list that they walk")
Instr.delete([nbMulti, cTopFunDefAndDeclReg("bag_for_each.*|bag_iter_.*")])

big_step("Enumerate the cells by their coordinates")
Loop.grid_enumerate([nbMulti, steps, cFor("cell", body=[cVarDef("corner_field")])], indices=["iX", "iY", "iZ"])

big_step("Write the interpolation out as three sums")
Function.inline([acceleration, cCall("corner_weights")])
Variable.inline([acceleration, cVarDef("weights")])
Function.inline([acceleration, cFor("k"), cCall("plus")])
Function.inline([nbMulti, acceleration, cCall("times")])
Variable.inline([acceleration, cVarDef("b")])
Struct.to_variables([acceleration, cVarDef("total")])
Loop.unroll([acceleration, cFor("k")])
for axis in AXES:
    Instr.gather_targets([acceleration, cOr([[cVarDef("total" + axis)], [cWriteVar("total" + axis)]])])
Instr.accumulate([acceleration])
Rewrite.equiv_at("double a; ==> 0. + a == a", [acceleration])

big_step("Inline the operations on vectors")
Function.inline([nbMulti, steps, cCall("acceleration")], delete=True)
Function.inline([nbMulti, steps, cCall("times")])
Function.inline([nbMulti, steps, cCall("plus")], delete=True)
Struct.to_variables([nbMulti, steps, cVarDef(typ="vect", body=[cVar("")])])
Struct.set_explicit([nbMulti, cOr([[steps], [place]]), cWrite(lhs=[cVar("p")])])
Variable.inline([nbMulti, steps, cVarDefReg("[bv][XYZ2]+|factor")])

big_step("Compute the eight weights in one loop")
Variable.bind_syntactic([nbMulti, weights, sExprRegexp("1. - r.")], dest=[tBefore, weights, cVarDef("share")],
                        fresh_name="rest${occ}")
Rewrite.equiv_at("double r; ==> 1. - r == 1. + -1. * r", [nbMulti, weights, cVarDefReg("rest."), cInit()])
Rewrite.equiv_at("double r; ==> r == 0. + 1. * r", [nbMulti, weights, cWrite(), cVarReg("r[xyz]")])
Variable.inline([nbMulti, weights, cVarDefReg("rest.")])
Variable.intro_pattern_array([nbMulti, weights, cWrite(), dRHS],
                             pattern="(baseX + signX * rx) * (baseY + signY * ry) * (baseZ + signZ * rz)",
                             pattern_vars="double baseX, signX, baseY, signY, baseZ, signZ")
Loop.fold_instrs([weights, cWrite()], index="k")
Function.inline([place, cCall("corner_weights")], delete=True)
Variable.inline([place, cVarDef("shares")])

big_step("Measure positions in cells, and speeds in cells per step")
for field, unit in [("pos", "cell_width"), ("speed", "cell_width / dt")]:
    Accesses.scale([cTypDef("particle")], field=field, factor=unit, inv=True,
                   trust="main gives cell_width and dt their positive values before the first particle exists")
Rewrite.equiv_at("double v, t, e; ==> (v * (cell_width / dt) + t * (CHARGE / MASS * e)) / (cell_width / dt)" +
                 " == v + CHARGE / MASS * t * dt / cell_width * e", [nbMulti, steps, cFor("i")])
for name in ["start_leap_frog", "step"]:
    Variable.bind_syntactic([nbMulti, cFunDef(name), cWrite(), sExprRegexp(".*dt / cell_width")],
                            dest=[tBefore, cFunDef(name), cFor("iX")], fresh_name="kick")

big_step("Store positions as offsets in their cells")
for axis in AXES:
    pos = "p->pos." + axis.lower()
    Expr.replace("moved" + axis, [step, cCall("wrap_position", args=[cVar("moved" + axis)])],
                 trust="only the wrapped cell of a position and its offset there are used, and both are periodic")
    for code, corner in [(steps, "i" + axis), (place, "to" + axis)]:
        Accesses.shift([nbMulti, code, sExpr(pos)], factor=corner, inv=True,
                       trust="a particle is read from the bag of the cell that it was placed in")
    Expr.replace(pos, [nbMulti, cVarDef("r" + axis.lower()), cCall("offset_in_cell")],
                 trust="a stored offset lies from 0 to 1")
Instr.delete([nbMulti, cFunDefs(["wrap_position", "offset_in_cell"])])

big_step("Move particles with additions alone")
Function.inline([step, cCall("place")])
for axis in ["x", "y", "z"]:
    Variable.bind_syntactic([nbMulti, step, sExpr("pos.%s / cell_width" % axis)],
                            dest=[tBefore, step, cVarDef("toX")], fresh_name=axis)
Variable.inline([step, cVarDef("pos")])
Variable.inline([nbMulti, step, cVarDefReg("moved.")])
Arith.simpl([nbMulti, step, cVarDefs(["x", "y", "z"])])

big_step("Wrap around with a mask")
Expr.replace("i & (grid - 1)", [cFunDef("wrap"), cReturn(), dChild(0)], trust="main accepts only powers of two for grid")

big_step("Store chunks as structures of arrays")
Variable.inline([nbMulti, steps, cVarDef("p")])
Struct.reveal_fields(["pos", "speed"], [cTypDef("particle")])
Struct.reveal_field("items", [cTypDef("chunk")])

big_step("Deposit each weight as it is computed")
Loop.fusion([step, cFor("k", body=[cArrayWrite("share2")])])
Instr.inline_last_write([step, cArrayRead("share2")])
Instr.delete([step, cVarDef("share2")])
Instr.move_out([nbMulti, step, cVarDefReg("(base|sign).")], dest=[tBefore, step, cVarDef("kick")])

big_step("Visit the cells in coloured blocks")
any_order = "the order of the particles in a bag, and of the sums that they deposit, does not matter"
for axis in AXES:
    Loop.tile(block, [step, cFor("i" + axis)], index="b" + axis)
    Loop.color(2, [step, cFor("b" + axis)], index="c" + axis, trust=any_order)
Loop.reorder([step, cFor("cX")], order=[stem + axis for stem in ["c", "b", "i"] for axis in AXES], trust=any_order)

big_step("Split the main loop in three, and vectorise")
Loop.fission([tBefore, step, cCall("bag_push")], trust="the chunk being moved is in no bag that receives particles")
Loop.fission([tBefore, step, cVarDef("x")])
Omp.simd([nbMulti, steps, cFor("i", body=[cVarDef("totalX")])])
Omp.simd([step, cFor("i", body=[cVarDef("toX")])])
Omp.simd([place, cFor("k", body=[cArrayWrite("share")])])
