options(fp="relaxed")
simulate = cFunDef("simulate")
steps = [simulate, cFor("step")]

big_step("Compute on numbers")
for name in ["corner_weights", "interpolate", "times", "plus"]:
    Function.inline([nbMulti, simulate, cCall(name)], delete=True)
Struct.to_variables([nbMulti, steps, cOr([[cVarDef(typ="vect")], [cVarDef("p")]])], deep=True)
Struct.set_explicit([nbMulti, steps, cWrite(typ="vect")])

big_step("Take dt, charge and mass out of the loops")
field_unit = "dt * dt * charge / mass"
Accesses.scale(steps, var="field", factor=field_unit)
Accesses.scale(steps, var="particles", field="speed", factor="dt")
# The temporaries that inlining made.
Variable.inline([nbMulti, steps, cVarDefReg("s|accel.|b.*")])
Accesses.scale([nbMulti, steps, cVarDefReg("total.")], factor=field_unit)
Accesses.scale([nbMulti, steps, cVarDefReg("(pS|s)peed.")], factor="dt")
Arith.simpl(steps)

big_step("Store each coordinate in its own array")
Struct.aos_to_soa([simulate, cVarDef("particles_copy")])

big_step("Move several particles at once")
Loop.unroll(steps + [cFor("k")])
Omp.simd(steps + [cFor("n")])
Cleanup.std()
