# The row pass of a box blur: optitrust replay rowsum.star rowsum.c -o fast.c
Reduce.intro([cVarDef("s")])

big_step("Write out the short windows")
Specialize.variable_multi([("w", 3), ("w", 5)], [cFunBody("rowSum"), cFor("i")], mark_else = "long")
Reduce.elim([nbMulti, cMark("w"), cMark("reduce")], inline = True)
Loop.collapse([nbMulti, cMark("w"), cFor("i")])

big_step("Slide the long windows")
Loop.swap([cMark("long"), cFor("i")])
Reduce.slide([cMark("long"), cMark("reduce")])

big_step("Slide the channels of a pixel together")
rest = "long"
for case, channels in [("gray", 1), ("rgb", 3), ("rgba", 4)]:
    Specialize.variable("cn", channels, [cMark(rest), cFor("c")], mark_then = case, mark_else = "not_" + case)
    rest, inside, block, change = "not_" + case, cMark(case), "block_" + case, "change_" + case

    # What enters less what leaves is computed for a block of pixels at a time, in vectors.
    Variable.bind(change, [inside, cFor("i"), cPlusEq(), dRHS])
    Loop.tile(256, [inside, cFor("i")], index = block)
    Loop.hoist_alloc([inside, cVarDef(change)])
    Loop.fission([tBefore, inside, cFor("i"), cPlusEq()])
    if channels > 1:
        Loop.reorder_at([inside, cFor("i"), cPlusEq()], order = [block, "i", "c"])
        Loop.reorder_at([inside, cArrayWrite(change)], order = ["i", "c"])
    Loop.unroll([nbMulti, inside, cFor("c")])

    Loop.tile(4, [inside, cFor("i", body = [cPlusEq()])], index = "four_" + case)
    Loop.unroll([inside, cFor("i", body = [cPlusEq()])])
Cleanup.std()
