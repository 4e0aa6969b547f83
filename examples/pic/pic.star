options(fp="relaxed", vector_bytes=0)
DIMS = ["x", "y", "z"]
step = cFunDef("step")
place = cFunDef("place")
steps = cFunDefs(["start_leap_frog", "step"])
cells = cFor("cell", body=[cVarDef("corner_field")])

big_step("Turn iterators into loops over chunks")
Loop.change_iter([nbMulti, steps, cVarDef("it")], src="bag_for_each", dest="bag_for_each_by_chunk",
                 trust="no chunk is empty, and the loop adds nothing to the bag that it reads")
Instr.delete([nbMulti, cTopFunDefAndDeclReg("bag_for_each.*|bag_iter_.*")])

big_step("Enumerate the cells by their coordinates")
Loop.grid_enumerate([nbMulti, steps, cells], indices=["iX", "iY", "iZ"])

big_step("Inline the operations on vectors")
acceleration = cFunDef("acceleration")
Function.inline([acceleration, cCall("corner_weights")])
Variable.inline([acceleration, cVarDef("weights")])
Function.inline([nbMulti, cCall("acceleration")], delete=True)
Function.inline([nbMulti, steps, cCall("times")])
Function.inline([nbMulti, steps, cCall("plus")], delete=True)
Struct.to_variables([nbMulti, steps, cVarDefReg("total|moved|b2?|v")])
Struct.set_explicit([nbMulti, cOr([[steps], [place]]), cWrite(lhs=[cVar("p")])])
Variable.inline([nbMulti, steps, cVarDefReg("[bv]2?[XYZ]2?|factor")])

big_step("Compute the eight weights in one loop")
weights = cFunDef("corner_weights")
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
settled = "main gives dt and cell_width positive values before the first particle exists"
for field, unit in [("pos", "cell_width"), ("speed", "cell_width / dt")]:
    Accesses.scale([cTypDef("particle")], field=field, factor=unit, inv=True, trust=settled)

big_step("Store positions as offsets in their cells")
for d, D in zip(DIMS, ["X", "Y", "Z"]):
    Expr.replace("moved" + D, [step, cCall("wrap_position", args=[cVar("moved" + D)])], trust="periodic")
    for code, cell in [(steps, "i"), (place, "to")]:
        Accesses.shift([nbMulti, code, sExpr("p->pos." + d)], factor=cell + D, inv=True, trust="in bag")
    Expr.replace("p->pos." + d, [nbMulti, cVarDef("r" + d), cCall("offset_in_cell")], trust="in 0..1")
Instr.delete([nbMulti, cFunDefs(["wrap_position", "offset_in_cell"])])
Function.inline([step, cCall("place")])
for d in DIMS:
    Variable.bind_syntactic([nbMulti, step, sExpr("pos.%s / cell_width" % d)], dest=[tBefore, step, cVarDef("toX")], fresh_name=d)
Variable.inline([step, cVarDef("pos")])
Variable.inline([nbMulti, step, cVarDefReg("moved.")])
Arith.simpl([nbMulti, step, cVarDefs(DIMS)])
Rewrite.equiv_at("double v, t, e; ==> (v * (cell_width / dt) + t * (CHARGE / MASS * e)) / (cell_width / dt)" +
                 " == v + CHARGE / MASS * t * dt / cell_width * e", [nbMulti, steps, cFor("i")])
Variable.bind_syntactic([nbMulti, step, sExprRegexp(".* / cell_width")], dest=[tBefore, step, cFor("iX")], fresh_name="kick")

big_step("Wrap around with a mask")
Expr.replace("i & (grid - 1)", [cFunDef("wrap"), cReturn(), dChild(0)], trust="main accepts only a power of two for grid")

big_step("Store chunks as structures of arrays")
Variable.inline([nbMulti, steps, cVarDef("p")])
Struct.reveal_fields(["pos", "speed"], [cTypDef("particle")])
Struct.reveal_field("items", [cTypDef("chunk")])

big_step("Visit the cells in coloured blocks")
for D in ["X", "Y", "Z"]:
    Loop.tile(4, [step, cFor("i" + D)], index="b" + D)
    Loop.color(2, [step, cFor("b" + D)], index="c" + D, trust="order")
Loop.reorder([step, cFor("cX")], order=[stem + D for stem in ["c", "b", "i"] for D in ["X", "Y", "Z"]], trust="order")
Instr.insert("const int is_near = " + " & ".join(["(((unsigned)to%s - (unsigned)b%s + 2) & (grid - 1u)) < 8" % (D, D) for D in ["X", "Y", "Z"]]) + ";", [tAfter, step, cVarDef("target")])

big_step("Split")
Loop.fission([tBefore, step, cCall("bag_push")], trust="x")
Loop.fission([tBefore, step, cVarDef("x")])
Loop.unroll([nbMulti, steps, cFor("k", body=[cVar("totalX")])])
for f in ["start_leap_frog", "step"]:
    for D in ["X", "Y", "Z"]:
        Instr.gather_targets([cFunDef(f), cOr([[cVarDef("total" + D)], [cWriteVar("total" + D)]])])
Instr.accumulate([nbMulti, steps])
Omp.simd([nbMulti, steps, cFor("i", body=[cOr([[cVarDef("totalX")], [cVarDef("toX")]])])])
Loop.fusion([step, cFor("k", body=[cArrayWrite("share2")])])
Instr.inline_last_write([step, cArrayRead("share2")])
Instr.delete([step, cVarDef("share2")])
