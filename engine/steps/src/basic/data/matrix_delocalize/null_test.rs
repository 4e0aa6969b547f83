//! Recognises `if (p == NULL) exit(1);`, after which `p` is not null.

use crate::layout::{is_null, library_call};
use optitrust_ast::{BinOp, Jump, Kind, Storage, Term, UnOp, Var};
use optitrust_kernel::Program;

pub fn exits_if_null(program: &Program, statement: &Term, pointer: &Var) -> bool {
    fn holds_if_null(test: &Term, pointer: &Var) -> bool {
        let is_pointer = |term: &Term| term.as_read() == Some(pointer);
        match test.kind() {
            Kind::Binary(BinOp::Or, a, b) => holds_if_null(a, pointer) || holds_if_null(b, pointer),
            Kind::Binary(BinOp::Eq, a, b) => is_pointer(a) && is_null(b) || is_pointer(b) && is_null(a),
            Kind::Unary(UnOp::Not, operand) => is_pointer(operand),
            _ => false,
        }
    }
    let Kind::If(test, yes, _) = statement.kind() else { return false };
    !statement.is_concurrent()
        && holds_if_null(test, pointer)
        && yes.statements().last().is_some_and(|last| never_returns(program, last, 4))
}

/// Whether the statement is a call that ends the program, within `depth` further calls.
fn never_returns(program: &Program, statement: &Term, depth: usize) -> bool {
    let Kind::Call(callee, _) = statement.kind() else { return false };
    let Some(function) = callee.as_var().filter(|var| var.storage() == Storage::Function) else {
        return false;
    };
    let ends_so = |definition: Term| {
        let last = definition.as_function().and_then(|function| function.body.statements().last());
        !definition.may_leave_by(&[Jump::Return, Jump::Goto])
            && last.is_some_and(|last| never_returns(program, last, depth - 1))
    };
    matches!(library_call(statement, program), Some(("exit" | "_Exit" | "quick_exit" | "abort", _)))
        || program.unit().attributes_of(function.name()).contains("noreturn")
        || depth > 0 && program.definition(function).is_some_and(ends_so)
}
