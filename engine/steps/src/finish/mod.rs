//! The last pass: from the program that the steps left to the bytes of the output.

use crate::Program;
use optitrust_ast::Result;
use optitrust_c::Prelude;

pub fn finish(program: &Program) -> Result<Vec<u8>> {
    program.unit.print(&program.root, &Prelude::default())
}
