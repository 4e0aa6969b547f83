# Random steps at random places in KERNEL. Most are refused; the name of each that changes the code is printed.

state = [0]

def pick(choices):
    if not choices:
        fail("nothing to pick")
    state[0] = (state[0] * 48271 + 11) % 2147483647
    return choices[state[0] // 7 % len(choices)]

def among(*constraints):
    return pick(Target.resolve([nbAny, KERNEL] + list(constraints)))

def loop():
    return among(cFor(""))

# Extended to zero, a loop at the end of its type would run for minutes.
def near_loop():
    it = loop()
    return pick([it] if not any([far in it.start.text + it.stop.text for far in ["lo", "hi", "far", "000", "42949"]]) else [])

# Seldom, since a size that is assumed leaves most calls to the original code.
def rare_size():
    return pick([it for it in ["n", "m"] if state[0] % 11 == 0 and "< " + it + ";" in Target.one([KERNEL]).text])

# A `while` that counts is read as a `for`.
def uncounted_loop():
    return pick([it for it in Target.resolve([nbAny, KERNEL, cWhile()]) if it.kind != "for"])

def statement():
    return pick(loop().statements)

def name(stem):
    return fresh_name(stem, [KERNEL, dBody])

def size():
    return pick([2, 2, 3, 4, 4, 8])

def nest_order(outer):
    nest = [outer]
    for _ in range(3):
        inner = nest[-1].statements
        if len(inner) == 1 and inner[0].kind == "for":
            nest.append(inner[0])
    return shuffled([each.name for each in nest])

def loops_around(term):
    names = []
    for _ in range(30):
        term = term.parent
        if term.kind == "function":
            break
        if term.kind == "for":
            names.append(term.name)
    return names

def shuffled(items):
    return sorted(items, key=lambda _: pick(range(100)))

def with_one(choose, step):
    return lambda: step(choose())

def array(scope):
    return among(scope, cOr([[cArrayRead("")], [cArrayWrite("")]])).name

def number_read():
    read = among(cArrayRead(""))
    whole = read.parent if read.parent.kind == "field" else read
    return pick([whole] if whole.parent.kind != "write" or whole.parent.lhs.text != whole.text else [])

def local_array():
    return pick([it for it in Target.resolve([nbAny, KERNEL, cVarDef("")]) if "]" in it.text.split("=")[0]])

def hoist_read(outer):
    read = among(outer, cArrayRead(""))
    between = loops_around(read)[:len(loops_around(read)) - len(loops_around(outer))]
    indep = [index for index in between if index not in read.text.split("[", 1)[-1]]
    Loop.hoist_expr(name("kept"), read, dest=[tBefore, outer], indep=pick([[], indep]))

def fold_value(write):
    held = name("held")
    Variable.insert(held, [tBefore, write], value=pick([write.rhs.text] if write.kind == "write" and write.rhs and not any([it in write.text for it in ["min(", "max(", "floor_div(", "ANY("]]) else []))
    Variable.fold([KERNEL, cVarDef(held)])

def delocalize(outer):
    names = [it.name for it in Target.resolve([nbAny, outer, cOr([[cArrayWrite("")], [cWriteVar("")]])])]
    names = ["tally"] if "tally[" in outer.text else [it for it in names if it and not Target.resolve([nbAny, outer, cVarDef(it)])]
    Matrix.delocalize(pick(names), outer, dim=3, last=pick([False, True]))
    Specialize.any("(unsigned)%s %% 3" % outer.name, [nbMulti, KERNEL, cAny])

MOVES = [
    ("Loop.tile", lambda: Loop.tile(size(), loop(), index=name("tile"))),
    ("Loop.swap", lambda: Loop.swap(loop())),
    ("Loop.reorder", with_one(loop, lambda it: Loop.reorder(it, order=nest_order(it)))),
    ("Loop.reorder_at", with_one(statement, lambda it: Loop.reorder_at(it, order=shuffled(loops_around(it))))),
    ("Loop.fission", lambda: Loop.fission([tAfter, statement()])),
    ("Loop.fusion", lambda: Loop.fusion(loop())),
    ("Loop.hoist_alloc", lambda: Loop.hoist_alloc(among(loop(), cVarDef("")))),
    ("Instr.accumulate", lambda: Instr.accumulate(loop())),
    ("Instr.sink_if", lambda: Instr.sink_if(pick([it for it in Target.resolve([nbAny, KERNEL, cIf()]) if "else" not in it.text]))),
    ("Instr.duplicate", lambda: Instr.duplicate(statement())),
    ("Instr.read_last_write", lambda: Instr.read_last_write(among(cArrayRead("")))),
    ("Loop.unroll_and_jam", lambda: Loop.unroll_and_jam(2, loop())),
    ("Variable.bind", lambda: Variable.bind(name("bound"), number_read())),
    ("Variable.inline", lambda: Variable.inline(among(cVarDef("")))),
    ("Variable.to_const", lambda: Variable.to_const(among(cVarDef("")))),
    ("Matrix.elim", lambda: Matrix.elim(local_array())),
    ("Matrix.pad", lambda: Matrix.pad(3, local_array())),
    ("Matrix.shrink", lambda: Matrix.shrink(local_array())),
    ("Matrix.storage_folding", lambda: Matrix.storage_folding(local_array(), size=size())),
    ("Stencil.fusion_targets", lambda: Stencil.fusion_targets([nbMulti, KERNEL, dBody, cStrict, cFor("")])),
    ("Variable.localize", lambda: Variable.localize(loop())),
    ("Arith.simpl", lambda: Arith.simpl(loop())),
    ("Cleanup.std", lambda: Cleanup.std()),
    ("Loop.tile", lambda: Loop.tile(size(), loop(), index=name("tile"), bound=TileDivides)),
    ("Loop.fusion", lambda: Loop.fusion(loop(), nest_of=2)),
    ("Loop.collapse", lambda: Loop.collapse(loop())),
    ("Loop.color", lambda: Loop.color(size(), loop())),
    ("Loop.extend_range", lambda: Loop.extend_range(near_loop(), start=pick([None, 0, -2]), stop=pick(["n + m + 9", "n"]))),
    ("Loop.hoist_expr", with_one(loop, hoist_read)),
    ("Loop.move_out", lambda: Loop.move_out(statement())),
    ("Loop.reverse", lambda: Loop.reverse(loop())),
    ("Loop.shift", lambda: Loop.shift(pick([-1, 3, "n"]), loop())),
    ("Loop.skew", lambda: Loop.skew(pick([1, 2, -1]), among(cFor(""), cFor("")))),
    ("Loop.tile_trapezoids", lambda: Loop.tile_trapezoids(pick([1, 2]), pick([8, 16]), near_loop(), band=pick([None, 2]))),
    ("Loop.split_range", lambda: Loop.split_range(loop(), cut=pick([1, 5, "m", "n - 2"]))),
    ("Loop.split_borders", lambda: Loop.split_borders(loop())),
    ("Flow.decide", lambda: Flow.decide(loop())),
    ("Loop.elim_counters", lambda: Loop.elim_counters(loop())),
    ("Loop.to_counted", lambda: Loop.to_counted(uncounted_loop())),
    ("Loop.normalize", lambda: Loop.normalize([KERNEL])),
    ("Flow.to_select", lambda: Flow.to_select(among(cIf()))),
    ("Specialize.assume", lambda: Specialize.assume(rare_size(), 16, [KERNEL])),
    ("Loop.unroll", lambda: Loop.unroll(loop())),
    ("Loop.unswitch_all", lambda: Loop.unswitch_all(loop())),
    ("Loop.unswitch", lambda: Loop.unswitch(among(cFor(""), cStrict, cIf()))),
    ("Instr.delete", lambda: Instr.delete(statement())),
    ("Instr.move", with_one(loop, lambda it: Instr.move(pick(it.statements), dest=[tAfter, pick(it.statements)]))),
    ("Instr.move", with_one(loop, lambda it: Instr.move(pick(it.statements), dest=[tBefore, pick(it.statements)]))),
    ("Function.inline", lambda: Function.inline(among(cCall("")))),
    ("Struct.to_planes", with_one(loop, lambda it: Struct.to_planes(it, var=array(it)))),
    ("Matrix.stage", with_one(loop, lambda it: Matrix.stage(it, var=array(it), into=name("copy")))),
    ("Matrix.local_name", with_one(loop, lambda it: Matrix.local_name(it, var=array(it), into=name("own")))),
    ("Matrix.store_in", with_one(loop, lambda it: Matrix.store_in(it, var=among(it, cVarDef("")).name, into=array(it)))),
    ("Align.def", lambda: Align.def(pick([32, 64]), among(cVarDef("")))),
    ("If.elim_true", lambda: If.elim_true(among(cIf()))),
    ("If.elim_false", lambda: If.elim_false(among(cIf()))),
    ("Loop.scale_range", lambda: Loop.scale_range(size(), loop())),
    ("Loop.slide", lambda: Loop.slide(loop(), size=pick([3, 4, 8]), step=pick([1, 2, 3]), index=name("window"))),
    ("Matrix.delocalize", with_one(loop, delocalize)),
    ("Matrix.local_name_tile", with_one(loop, lambda it: Matrix.local_name_tile(it, var=array(it), tile=pick([[], [(0, "n")]])))),
    ("Matrix.memcpy", lambda: Matrix.memcpy(loop())),
    ("Matrix.memset", lambda: Matrix.memset(loop())),
    ("Sequence.intro", lambda: Sequence.intro(pick([1, 2, 3]), statement())),
    ("Variable.insert", with_one(statement, fold_value)),
    ("Variable.fold", lambda: Variable.fold(among(cVarDef("")))),
    ("Variable.unfold", lambda: Variable.unfold(among(cVarDef("")), at=pick([None, statement()]))),
]

# These come first, in a kernel that has the idioms for them.
FORMS = [
    ("Loop.last_values", lambda: Loop.last_values(loop())),
    ("Loop.elim_swap", lambda: Loop.elim_swap(loop())),
    ("Loop.to_counted", lambda: Loop.to_counted(uncounted_loop())),
    ("Loop.elim_counters", lambda: Loop.elim_counters(loop())),
    ("Matrix.localize", with_one(loop, lambda it: Matrix.localize(it, var=array(it)))),
    ("Variable.to_local", lambda: Variable.to_local(pick(Target.resolve([nbAny, cVarDef(Target.one([KERNEL]).name.replace("kernel", "spare"))])))),
    ("Reduce.by_blocks", lambda: Reduce.by_blocks(loop())),
    ("Flow.to_select", lambda: Flow.to_select(pick(Target.resolve([nbAny, KERNEL, cIf()]) + [it.parent for it in Target.resolve([nbAny, KERNEL, cCall("fmaxf")])]))),
    ("Align.alloc", lambda: Align.alloc(pick([32, 64]), [KERNEL])),
    ("If.elim_true", lambda: If.elim_true(among(cIf()))),
    ("If.elim_false", lambda: If.elim_false(among(cIf()))),
    ("Matrix.delocalize", with_one(loop, delocalize)),
    ("Matrix.memcpy", lambda: Matrix.memcpy(loop())),
    ("Matrix.memset", lambda: Matrix.memset(loop())),
    ("Variable.fold", lambda: Variable.fold(among(cVarDef("")))),
    ("Omp.adopt", lambda: Omp.adopt(pick([it.parent for it in Target.resolve([nbAny, KERNEL, cFor("")]) if it.parent.text.count("omp for") == 2 and it.parent.text.count("for (") == 4]))),
]

# These come last, since a later step that breaks one makes the last pass refuse the whole script.
MARKS = [
    ("Omp.parallel_for", lambda: Omp.parallel_for(loop(), collapse=pick([1, 1, 2]))),
    ("Omp.simd", lambda: Omp.simd(loop())),
    ("Omp.simd", lambda: Omp.simd(pick([it for it in Target.resolve([nbAny, KERNEL, cFor("")]) if it.text.count("for (") == 1]))),
]

def run(label, step):
    before = Target.one([KERNEL]).text
    # Longer code only makes the test slow.
    if len(before) < 4000 and attempt(step) and Target.one([KERNEL]).text != before:
        print("accepted: " + label)

def move(seed):
    state[0] = seed
    run(*pick(MOVES))

def form(seed):
    state[0] = seed
    run(*pick(FORMS))

def mark(seed):
    state[0] = seed
    run(*pick(MARKS))
    # It shows only in the output, round the `simd` loops.
    if seed % 3 == 0:
        attempt(lambda: Loop.prefetch(loop()))

def sketch(text):
    run("explore", lambda: explore(text, [KERNEL]))
