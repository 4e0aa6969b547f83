//! Complex types, and the macros of `<tgmath.h>` as calls of the functions that they choose.

use super::{Binding, Lowerer};
use lang_c::{
    ast::{CallExpression, Expression},
    span::Node,
};
use optitrust_ast::{FloatType, Term, Type, TypeKind, Var};

/// What the choice goes by.
#[derive(Clone, Copy, PartialEq)]
struct Domain {
    precision: FloatType,
    is_complex: bool,
}

impl Domain {
    fn of(ty: &Type) -> Option<Self> {
        let (precision, is_complex) = match ty.kind() {
            TypeKind::Int(_) => (FloatType::Double, false),
            TypeKind::Float(precision) => (*precision, false),
            TypeKind::Other(name) if name.contains("_Complex") => {
                match name.replace("_Complex", "").split_whitespace().collect::<Vec<_>>()[..] {
                    ["float"] => (FloatType::Float, true),
                    ["double"] => (FloatType::Double, true),
                    ["long", "double"] | ["double", "long"] => (FloatType::LongDouble, true),
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(Self { precision, is_complex })
    }

    fn join(self, other: Self) -> Self {
        Self { precision: self.precision.max(other.precision), is_complex: self.is_complex || other.is_complex }
    }
}

pub fn complex(precision: FloatType) -> Type {
    TypeKind::Other(format!("{} _Complex", crate::show_type(&precision.into())).into()).into()
}

/// The type of arithmetic on a complex number and another number.
pub fn complex_result(left: &Type, right: &Type) -> Option<Type> {
    let domains = [left, right].into_iter().filter(|ty| ty.as_int().is_none()).map(Domain::of);
    let joined = domains.collect::<Option<Vec<_>>>()?.into_iter().reduce(Domain::join)?;
    joined.is_complex.then(|| complex(joined.precision))
}

fn params(function: &Var) -> &[Type] {
    if let TypeKind::Function(signature) = function.ty().kind() { &signature.params } else { &[] }
}

/// The function of the family that takes the arguments as they are, or else as complex numbers.
fn chosen<'a>(family: &'a [Var], arguments: &[Term]) -> Option<&'a Var> {
    let first = params(family.first()?);
    family.iter().all(|function| params(function).len() == arguments.len()).then_some(())?;
    let varies = |at: &usize| family.iter().any(|function| !params(function)[*at].same_as(&first[*at]));
    let generic: Vec<usize> = (0..arguments.len()).filter(varies).collect();
    let domains = generic.iter().map(|at| Domain::of(arguments[*at].ty())).collect::<Option<Vec<_>>>()?;
    let wanted = domains.into_iter().reduce(Domain::join)?;
    let taking = |domain| family.iter().find(|function| Domain::of(&params(function)[generic[0]]) == Some(domain));
    taking(wanted).or_else(|| taking(Domain { is_complex: true, ..wanted }))
}

impl Lowerer<'_> {
    /// gcc's header lists the functions before the arguments. Clang's casts the arguments and overloads one name.
    pub(super) fn generic_call(&mut self, call: &CallExpression) -> Option<Term> {
        let name = &*self.first_token(&call.callee).text;
        let (family, arguments): (Vec<Var>, Vec<&Node<Expression>>) = if name == "__builtin_tgmath" {
            let function = |node: &Node<Expression>| match node.node {
                Expression::Identifier(_) => self.library_function(&self.first_token(node).text),
                _ => None,
            };
            let family: Vec<Var> = call.arguments.iter().map_while(function).collect();
            let arguments = call.arguments[family.len()..].iter().collect();
            (family, arguments)
        } else {
            let stem = name.strip_prefix("__tg_")?;
            let stems = [stem.into(), if stem == "fabs" { "cabs".into() } else { format!("c{stem}") }];
            let names = stems.iter().flat_map(|stem: &String| ["f", "", "l"].map(|suffix| format!("{stem}{suffix}")));
            let arguments = call.arguments.iter().map(|argument| match &argument.node {
                Expression::Cast(cast) if self.has_promotion(&self.tokens(&cast.node.type_name)) => {
                    &*cast.node.expression
                }
                _ => argument,
            });
            (names.filter_map(|name| self.library_function(&name)).collect(), arguments.collect())
        };
        let arguments: Vec<Term> = arguments.into_iter().map(|argument| self.value(argument)).collect();
        Some(Term::call(Term::var(chosen(&family, &arguments)?), arguments))
    }

    fn has_promotion(&self, tokens: &std::ops::Range<usize>) -> bool {
        tokens.clone().any(|at| self.stream.is(at, "__tg_promote"))
    }

    fn library_function(&self, name: &str) -> Option<Var> {
        let Binding::Var(var) = self.lookup(name)? else { return None };
        (self.linker.library.contains(var) && !params(var).is_empty()).then(|| var.clone())
    }
}
