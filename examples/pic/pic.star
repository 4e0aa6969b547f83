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
Variable.to_const([nbMulti, steps, cVarDef("cell")])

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

big_step("Add a push that threads can share")
Function.insert("""
// A thread takes a slot by counting it. If the chunk is full, it takes the count back, and one thread adds a chunk.
static void bag_push_atomic(bag *b, particle p) {
  for (;;) {
    chunk *c;
    c = b->front;
    if (c != NULL) {
      int slot;
      slot = c->size++;
      if (slot < CHUNK_SIZE) {
        c->items[slot] = p;
        return;
      }
      c->size--;
    }
    #pragma omp critical
    if (b->front == c) {
      b->front = new_chunk(c);
    }
  }
}
""", [tAfter, cFunDef("bag_push")])
atomic_push = cFunDef("bag_push_atomic")
Instr.set_atomic([atomic_push, cWriteVar("c")], order="acquire")
Instr.set_atomic([atomic_push, cWriteVar("slot")])
Instr.set_atomic([atomic_push, sInstr("c->size--")])
Instr.set_atomic([atomic_push, cFieldWrite("front")], order="release")

big_step("Keep emptied chunks for the same thread, so that none waits in malloc")
Function.insert("""
static _Thread_local chunk *spare_chunks;
static _Thread_local int spare_count;

static chunk *reuse_chunk(chunk *next) {
  chunk *c = spare_chunks;
  if (c == NULL) return new_chunk(next);
  spare_chunks = c->next;
  spare_count--;
  c->next = next;
  c->size = 0;
  return c;
}

static void keep_chunk(chunk *c) {
  if (spare_count > cell_count / 4) {
    free_chunk(c);
  } else {
    c->next = spare_chunks;
    spare_chunks = c;
    spare_count++;
  }
}
""", [tAfter, cFunDef("free_chunk")])
for old, new in [("new_chunk", "reuse_chunk"), ("free_chunk", "keep_chunk")]:
    Expr.replace_fun(new, [nbMulti, cFunDefReg("bag_.*"), cCall(old)], trust="a freed chunk is as good as a new one")

big_step("Store chunks as structures of arrays")
Variable.inline([nbMulti, steps, cVarDef("p")])
Struct.reveal_fields(["pos", "speed"], [cTypDef("particle")])
Struct.reveal_field("items", [cTypDef("chunk")])
if single:
    Accesses.precision("float", [cTypDef("chunk")], fields=["itemsPos" + axis for axis in AXES],
                       trust="a float keeps an offset to 6e-8 of a cell")

big_step("Deposit each weight as it is computed")
Loop.fusion([step, cFor("k", body=[cArrayWrite("share2")])])
Instr.inline_last_write([step, cArrayRead("share2")])
Instr.delete([step, cVarDef("share2")])
for axis in AXES:
    Variable.rename([step, cVarDef("r%s2" % axis.lower())], into="offset" + axis)
Instr.move_out([nbMulti, step, cVarDefReg("(base|sign).")], dest=[tBefore, step, cVarDef("kick")])

big_step("Give each corner a sum of its own, and keep a cell's eight together")
Matrix.delocalize("deposit", [step, cFor("iX")], into="deposit_corners", dim="CORNERS", index="k", last=True,
                  indices=["point"])
Specialize.any("k", [step, cAny])
Function.insert("""
// Where the sum for a grid point is kept: with the cell that has the point as corner k.
static int by_cell(int point, int k) { return neighbour(point, -(k / 4), -(k / 2 % 2), -(k % 2)) * CORNERS + k; }
""", [tBefore, step])
Matrix.biject("by_cell", [step, cVarDef("deposit_corners")],
              trust="for each corner, stepping back from it permutes the cells")
Expr.replace("target * CORNERS + k", [step, sExpr("by_cell(corner_of(target, k), k)")],
             trust="stepping to a corner and back gives the same cell")

big_step("Give each thread a deposit of its own")
Matrix.delocalize("deposit_corners", [step, cFor("iX")], into="deposit_threads", index="owner", indices=["at"], acc="all")
Specialize.any("omp_get_thread_num()", [step, cAny])

big_step("Visit the cells in coloured blocks")
any_order = "the order of the particles in a bag, and of the sums that they deposit, does not matter"
for axis in AXES:
    Loop.tile(block, [step, cFor("i" + axis)], index="b" + axis)
    Loop.color(2, [step, cFor("b" + axis)], index="c" + axis, trust=any_order)
Loop.reorder([step, cFor("cX")], order=[stem + axis for stem in ["c", "b", "i"] for axis in AXES], trust=any_order)

big_step("Push near particles to private bags, and far ones to shared bags")
Matrix.delocalize("next", [step, cFor("cX")], into="next_by_kind", dim=2, last=True, index="kind", indices=["home"],
                  ops=("bag_init", "bag_merge"), trust="a bag has no order, so two bags that are merged hold what one would")
within_half_a_block = "((((unsigned)to{0} - (unsigned)b{0} + {1}) & (grid - 1u)) < {2})"
is_near = " & ".join([within_half_a_block.format(axis, block // 2, 2 * block) for axis in AXES])
Instr.insert("const int is_near = %s;" % is_near, [tAfter, step, cVarDef("target")])
Flow.insert_if("is_near", [step, cCall("bag_push")], mark_then="near", mark_else="far")
Specialize.any(0, [cMark("near"), cAny])
Specialize.any(1, [cMark("far"), cAny])
Expr.replace_fun("bag_push_atomic", [cMark("far"), cCall("bag_push")],
                 trust="it adds the particle to the bag, as bag_push does")

big_step("Split the main loop in three, and vectorise")
Loop.hoist_alloc([nbMulti, step, cVarDefs(["target", "is_near"])])
Loop.fission([tBefore, step, cIf(cond=[cVar("is_near")])],
             trust="the chunk being moved is in no bag that receives particles")
Loop.fission([tBefore, step, cVarDef("x")])
Omp.simd([nbMulti, steps, cFor("i", body=[cVarDef("totalX")])])
Omp.simd([step, cFor("i", body=[cVarDef("toX")])])
Omp.simd([place, cFor("k", body=[cArrayWrite("share")])])
Omp.simd([step, cFor("k", body=[cVar("baseX")])])

big_step("Run on all cores")
Omp.parallel_for([step, cFor("bX")], collapse=3, schedule="dynamic",
                 trust="these blocks lie a block apart, so each private bag has one thread; shared bags take atomic pushes")
Omp.parallel_for([nbMulti, cMarks(["deposit_threads_init", "deposit_threads_combine"])])
Omp.parallel_for([nbMulti, cMarks(["deposit_corners_init", "deposit_corners_combine"])])
Omp.parallel_for([cMark("next_by_kind_combine")])
Cleanup.std()
