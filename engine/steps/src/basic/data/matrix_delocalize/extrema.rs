//! Statements that keep the least or the largest value in a cell.

use optitrust_analysis::{Accumulation, is_pure_function};
use optitrust_ast::{BinOp, Kind, Signature, Storage, Term, Type, TypeKind, UnOp, Var};

pub struct Extremum {
    /// `Min` or `Max`.
    pub op: BinOp,
    pub place: Term,
    pub candidate: Term,
}

impl Extremum {
    /// `c = v > c ? v : c`, `if (v > c) c = v;`, `c = fmax(c, v)` and their kin. No part has an effect.
    pub fn of(statement: &Term) -> Option<Self> {
        let (place, value) = match statement.kind() {
            Kind::Set { place, op: None, value } => (place, value.clone()),
            Kind::If(test, yes, no) if no.statements().is_empty() => {
                let [only] = yes.statements() else { return None };
                let Kind::Set { place, op: None, value } = only.kind() else { return None };
                (place, Term::conditional(test.clone(), value.clone(), place.clone().get()))
            }
            _ => return None,
        };
        let is_own = |part: &Term| matches!(part.kind(), Kind::Get(read) if read.same_as(place));
        let (op, first, second) = match value.kind() {
            Kind::Conditional(_, first, second) => (Accumulation::of(place, None, &value)?.op, first, second),
            Kind::Call(callee, arguments) if let [first, second] = &arguments[..] => {
                let name = callee.as_var()?.name().trim_start_matches("__builtin_").trim_end_matches(['f', 'l']);
                let (_, op) = [("fmin", BinOp::Min), ("fmax", BinOp::Max)].into_iter().find(|(own, _)| *own == name)?;
                (op, first, second)
            }
            _ => return None,
        };
        let candidate = [(first, second), (second, first)].into_iter().find(|(own, _)| is_own(own))?.1;
        let is_plain = candidate.ty().same_as(place.ty())
            && (value.ty().same_as(place.ty()) || matches!(value.kind(), Kind::Conditional(..)))
            && !value.has_effects_unless(&|function| is_pure_function(function.name()));
        is_plain.then(|| Self { op, place: place.clone(), candidate: candidate.clone() })
    }

    /// The same update of another cell, which is computed once, since two runs of `ANY` may choose two copies.
    pub fn applied_to(self, cell: Term, [pointer, candidate]: &[String; 2]) -> Term {
        let ty = cell.ty().unqualified();
        let (pointer, candidate) =
            (Var::local(pointer, ty.pointer_to().constant()), Var::local(candidate, ty.constant()));
        let (held, offered) = (|| Term::var(&pointer).dereference(), || Term::read(&candidate));
        let better = Term::conditional(beats(self.op, offered(), held().get()), offered(), held().get());
        let declarations = [(&pointer, cell.address()), (&candidate, self.candidate)];
        let declarations = declarations.map(|(var, value)| Term::declare(var, Some(value)));
        Term::seq([&declarations[..], &[held().set(better)]].concat())
    }
}

/// The value that any other beats.
pub fn identity(op: BinOp, ty: &Type) -> Term {
    let Some(int) = ty.as_int() else {
        let signature = Signature {
            result: TypeKind::Float(optitrust_ast::FloatType::Float).into(),
            params: vec![],
            variadic: false,
        };
        let infinity = Var::new("__builtin_inff", TypeKind::Function(signature).into(), Storage::Function, None);
        let infinity = Term::call(Term::var(&infinity), vec![]);
        return if op == BinOp::Min { infinity } else { Term::unary(UnOp::Neg, infinity) };
    };
    match (op, int.signed) {
        (BinOp::Min, true) => Term::int(int.max()),
        (BinOp::Min, false) => Term::unary(UnOp::Neg, Term::int(1)).cast(ty),
        (_, true) => Term::binary(BinOp::Sub, Term::unary(UnOp::Neg, Term::int(int.max())), Term::int(1)),
        (_, false) => Term::int(0),
    }
}

/// Whether `candidate` is to replace `held`.
pub fn beats(op: BinOp, candidate: Term, held: Term) -> Term {
    Term::binary(if op == BinOp::Min { BinOp::Lt } else { BinOp::Gt }, candidate, held)
}
