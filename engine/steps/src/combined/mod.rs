//! The steps that only call other steps, and so need no check of their own.

#[rustfmt::skip]
pub(crate) const STEPS: &[&crate::Step] = &[
    // Accesses, Arith, Cleanup, Struct

    // Function, Specialize

    // Instr

    // Loop

    // Matrix

    // Variable
];
