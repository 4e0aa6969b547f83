//! From C terms to expressions and back.

use super::{
    expr::{Expr, Op, Ty},
    scope::Scope,
    syntax::Names,
};
use optitrust_ast::{BinOp, IsPure, Kind, Term, Type, UnOp, Var, fresh_name};
use std::collections::HashMap;

/// Whether the term is an expression without effects, whose parts are promoted as their types say.
pub fn is_rewritable(term: &Term, is_pure_function: IsPure) -> bool {
    term.descendants().all(|part| is_rewritable_node(part, is_pure_function))
}

pub(super) fn is_rewritable_node(term: &Term, is_pure_function: IsPure) -> bool {
    match term.kind() {
        _ if term.acts(is_pure_function) => false,
        Kind::Call(..) | Kind::Opaque(_) => true,
        // A bit-field is not promoted as its declared type is.
        Kind::Field(record, name) => {
            !record.ty().as_record().and_then(|record| record.field(name)).is_some_and(|field| field.is_bit_field)
        }
        _ => !term.ty().is_void(),
    }
}

/// The operands that arithmetic does not look into, and how the source spells each part.
#[derive(Clone, Default)]
pub(super) struct Atoms {
    pub exprs: Vec<Expr>,
    pub names: Vec<String>,
    terms: Vec<Term>,
    spellings: HashMap<Expr, Term>,
    callees: Vec<Term>,
    /// The source writes `a < b ? a : b`, so the output does too.
    spells_out_extrema: bool,
}

/// The operands of a term that arithmetic looks into, with its operator and their common type.
pub(super) fn operation(term: &Term) -> Option<(Op, Vec<&Term>, Option<Ty>)> {
    let ty = Ty::of(term.ty())?;
    let (op, operands, common) = match term.kind() {
        Kind::Unary(UnOp::Neg, a) => (Op::Neg, vec![a], Some(ty)),
        Kind::Unary(UnOp::BitNot, a) => (Op::BitNot, vec![a], Some(ty)),
        Kind::Unary(UnOp::Not, a) => (Op::Not, vec![a], Some(Ty::of(&a.ty().promoted())?)),
        Kind::Unary(UnOp::Plus, a) | Kind::Cast(a) if ty.is_float() || a.ty().as_int().is_some() => {
            (Op::Cast, vec![a], None)
        }
        Kind::Binary(BinOp::And | BinOp::Or | BinOp::Comma, ..) => return None,
        Kind::Binary(op, a, b) if op.is_comparison() => {
            (Op::Binary(*op), vec![a, b], Some(Ty::of(&a.ty().common(b.ty()))?))
        }
        Kind::Binary(op, a, b) => (Op::Binary(*op), vec![a, b], Some(ty)),
        Kind::Conditional(test, yes, no) if !ty.is_float() => (extremum(test, yes, no)?, vec![yes, no], Some(ty)),
        Kind::Call(callee, arguments) if ty.is_float() && !arguments.is_empty() => {
            let optitrust_ast::TypeKind::Function(signature) = callee.ty().kind() else { return None };
            let is_uniform = !signature.variadic && signature.params.iter().all(|param| Ty::of(param) == Some(ty));
            (Op::Call(callee.as_var().filter(|_| is_uniform)?.name().into()), arguments.iter().collect(), Some(ty))
        }
        _ => return None,
    };
    operands.iter().all(|operand| Ty::of(operand.ty()).is_some()).then_some((op, operands, common))
}

fn extremum(test: &Term, yes: &Term, no: &Term) -> Option<Op> {
    let Kind::Binary(op @ (BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge), a, b) = test.kind() else { return None };
    let picks_left = a.same_as(yes) && b.same_as(no);
    let is_min = picks_left == matches!(op, BinOp::Lt | BinOp::Le);
    (picks_left || a.same_as(no) && b.same_as(yes)).then_some(Op::Binary(if is_min { BinOp::Min } else { BinOp::Max }))
}

impl Atoms {
    /// The term must be pure. `None` if it is not a number of a type that the rules know.
    pub fn lower(&mut self, term: &Term, scope: &Scope) -> Option<Expr> {
        let ty = Ty::of(term.ty())?;
        let expr = match (term.kind(), operation(term)) {
            (Kind::Int(value), _) => Expr::int(*value, ty),
            (Kind::Float(value), _) if value.is_finite() => Expr::real(*value, ty),
            (_, Some((op, operands, common))) => {
                let mut args = vec![];
                for operand in operands {
                    let is_amount = !args.is_empty() && matches!(op, Op::Binary(BinOp::Shl | BinOp::Shr));
                    let wanted = if is_amount { Ty::INT } else { common.unwrap_or(ty) };
                    args.push(self.lower(operand, scope)?.converted(wanted));
                }
                match term.kind() {
                    Kind::Call(callee, _) => self.callees.push(callee.clone()),
                    Kind::Conditional(..) => self.spells_out_extrema = true,
                    _ => {}
                }
                match op {
                    // The conversion has been made, and may be one that C makes by itself.
                    Op::Cast => return args.pop(),
                    Op::Neg if args[0].is_literal() => args[0].clone().negated().constant()?,
                    op => Expr::new(op, ty, args),
                }
            }
            _ => self.atom(term, ty, scope),
        };
        self.spellings.entry(expr.clone()).or_insert_with(|| term.clone());
        Some(expr)
    }

    fn atom(&mut self, term: &Term, ty: Ty, scope: &Scope) -> Expr {
        if let Some(known) = self.find(term) {
            return known.clone();
        }
        let id = self.terms.len();
        let stem = term.as_read().map(Var::name).filter(|name| !name.contains('$'));
        let stem = stem.map_or_else(|| format!("_{id}"), str::to_owned);
        self.names.push(fresh_name(&stem, |name| self.names.iter().any(|taken| taken == name)));
        self.terms.push(term.clone());
        self.exprs.push(Expr::atom(id, ty, term.as_read().and_then(|var| scope.range(var)), scope.depth(term)));
        self.exprs[id].clone()
    }

    pub fn find(&self, term: &Term) -> Option<&Expr> {
        Some(&self.exprs[self.terms.iter().position(|known| known.same_as(term))?])
    }

    pub fn term(&self, atom: usize) -> &Term {
        &self.terms[atom]
    }

    pub(super) fn is_spelled(&self, expr: &Expr) -> bool {
        self.spellings.contains_key(expr)
    }

    /// Forgets how steps have spelled an operation, unless it has a named constant.
    pub(super) fn keep_only_source_spellings(&mut self) {
        let is_named =
            |part: &Term| part.spelling().is_some_and(|text| !text.starts_with(|first: char| first.is_ascii_digit()));
        self.spellings.retain(|expr, term| {
            matches!(expr.op(), Op::Atom(_)) || term.is_verbatim() || term.descendants().any(is_named)
        });
    }

    /// `None` if the expression calls a function that the source's does not.
    pub fn raise(&self, expr: &Expr) -> Option<Term> {
        if let Some(term) = self.spellings.get(expr) {
            return Some(term.clone());
        }
        let ty = expr.ty().to_type();
        Some(match (expr.op(), expr.args()) {
            (Op::Int(value), _) if ty.promoted().same_as(&ty) => Term::new(Kind::Int(*value), ty),
            (Op::Int(value), _) => Term::int(*value).cast(&ty),
            (Op::Float(bits), _) => Term::new(Kind::Float(f64::from_bits(*bits)), ty),
            (Op::Neg, [a]) => Term::unary(UnOp::Neg, self.raise(a)?),
            (Op::Not, [a]) => Term::unary(UnOp::Not, self.raise(a)?),
            (Op::BitNot, [a]) => Term::unary(UnOp::BitNot, self.raise(a)?),
            (Op::Cast, [a]) => self.raise(a)?.cast(&ty),
            (Op::Binary(op), [a, b]) => self.raise_binary(*op, a, b)?,
            (Op::Call(name), args) => {
                let callee =
                    self.callees.iter().find(|callee| callee.as_var().is_some_and(|var| var.name() == &**name))?;
                let call = Term::call(callee.clone(), args.iter().map(|arg| self.raise(arg)).collect::<Option<_>>()?);
                Some(call).filter(|call| call.ty().same_as(&ty))?
            }
            _ => return None,
        })
    }

    fn raise_binary(&self, op: BinOp, a: &Expr, b: &Expr) -> Option<Term> {
        let is_extremum = matches!(op, BinOp::Min | BinOp::Max);
        // Compilers warn of a comparison between signed and unsigned, but not of a sum.
        let bare = |expr: &Expr| match (expr.op(), expr.args()) {
            (Op::Cast, [inner])
                if (inner.ty(), expr.ty()) == (Ty::INT, Ty::UINT)
                    || inner.ty().is_signed() && expr.ty() == Ty::ULONG =>
            {
                if is_extremum || op.is_comparison() {
                    self.raise(expr)
                } else {
                    self.raise(inner)
                }
            }
            _ => self.raise_bare(expr),
        };
        let (bare_a, bare_b) = (bare(a)?, bare(b)?);
        if op == BinOp::FloorDiv || is_extremum && a.ty() == Ty::LONG && !self.spells_out_extrema {
            return Some(Term::binary(op, bare_a, bare_b).converted(&a.ty().to_type()));
        }
        let is_shift = matches!(op, BinOp::Shl | BinOp::Shr);
        let is_enough =
            |left: &Type, right: &Type| Ty::of(&left.common(if is_shift { left } else { right })) == Some(a.ty());
        let (left, right) = match () {
            () if is_enough(bare_a.ty(), bare_b.ty()) => (bare_a, bare_b),
            () if b.is_literal() && !is_shift => (bare_a, self.raise(b)?),
            () => (self.raise(a)?, bare_b),
        };
        if !is_extremum {
            return Some(Term::binary(op, left, right));
        }
        let test = Term::binary(if op == BinOp::Min { BinOp::Lt } else { BinOp::Gt }, left.clone(), right.clone());
        Some(Term::conditional(test, left, right))
    }

    /// The term without an outer conversion to a larger type, for places where C converts by itself.
    pub fn raise_bare(&self, expr: &Expr) -> Option<Term> {
        let ty = expr.ty();
        match (expr.op(), expr.args()) {
            (Op::Cast, [a]) if ty.contains(a.ty()) || ty.is_float() && a.ty() < ty => self.raise(a),
            (&Op::Int(value), _) if value.abs() <= i32::MAX.into() && !self.spellings.contains_key(expr) => {
                self.raise(&Expr::int(value, Ty::INT))
            }
            _ => self.raise(expr),
        }
    }
}

impl Names for &Atoms {
    fn value(&mut self, name: &str, _: Ty) -> Result<Expr, String> {
        let position = self.names.iter().position(|known| known == name);
        Ok(self.exprs[position.ok_or_else(|| format!("there is no operand `{name}`"))?].clone())
    }

    fn conversion(&self, name: &str) -> Option<(Ty, Ty)> {
        Ty::named(name).map(|ty| (ty, ty))
    }

    fn infers_numbers(&self) -> bool {
        false
    }
}
