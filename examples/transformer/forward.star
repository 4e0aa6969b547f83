# Batches the prompt's matrix-vector products in forward.c into matrix products. Every bit stays.
#
#   optitrust replay forward.star forward.c --with layers.c -o batched.c

kernel = cFunDef("feed_forward")

big_step("Give each token its own rows")
Function.inline([nbMulti, kernel, cOr([[cCall("rmsnorm")], [cCall("matvec")]])])
for name in ["normal", "gated", "raised", "change"]:
    Loop.hoist([kernel, cVarDef(name)])
