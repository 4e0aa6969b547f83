# Batches the prompt's matrix-vector products in forward.c into matrix products. Every bit stays.
#
#   optitrust replay forward.star forward.c --with layers.c -o batched.c

kernel = cFunDef("feed_forward")

big_step("Give each token its own rows")
Function.inline([nbMulti, kernel, cOr([[cCall("rmsnorm")], [cCall("matvec")]])])
for name in ["normal", "gated", "raised", "change"]:
    Loop.hoist([kernel, cVarDef(name)])

big_step("Run each stage for all the tokens")
Loop.fission([nbMulti, tBefore, kernel, cFor("t"), dBody, cStrict, cFor("r")])
Loop.fission([nbMulti, tAfter, kernel, cFor("t"), dBody, cStrict, cFor("r")])

big_step("Keep a tile of sums in registers")
for matrix in ["gate", "up", "down"]:
    explore("""
        for r by 16 {
          stage %s
          for t by 6 {
            ...
            for c by 1024 {
              stage sum
              for c { unroll for t { simd for r { sum += _; } } }
            }
            ...
          }
        }""" % matrix, [kernel, cFor("t", body = [cArrayRead(matrix)])])

# One token at a time, as in the answer, would not pay for the packed copies.
Flow.only_when("count >= 6", [kernel])
