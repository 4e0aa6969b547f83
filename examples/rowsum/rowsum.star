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
Specialize.variable_multi([("cn", 1), ("cn", 3), ("cn", 4)], [cMark("long"), cFor("c")])
Loop.unroll([nbMulti, cMark("cn"), cFor("c")])
Target.foreach([nbMulti, cMark("cn")], lambda case: Loop.fusion_targets([nbMulti, case, cFor("i")], into = FuseIntoLast))
Cleanup.std()
