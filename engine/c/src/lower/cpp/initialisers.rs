//! `auto`, references, braces and constants.

use crate::lower::{Binding, Lowerer, types::inherited};
use lang_c::{
    ast::{Expression, Initializer, InitializerListItem},
    span::Node,
};
use optitrust_ast::{Kind, Storage, Term, Type, TypeKind, Var};
use std::ops::Range;

fn is_auto(ty: &Type) -> bool {
    matches!(ty.kind(), TypeKind::Other(name) if &**name == "__auto_type")
}

pub fn is_bit_field(place: &Term) -> bool {
    let Kind::Field(record, name) = place.kind() else { return false };
    record.ty().as_record().and_then(|record| record.field(name)).is_some_and(|field| field.is_bit_field)
}

/// Whether a term that is a value in C may stand for a variable in C++, as `c ? a : b` does.
pub fn may_be_a_variable(value: &Term) -> bool {
    match value.kind() {
        Kind::Field(record, _) => may_be_a_variable(record),
        Kind::Binary(op, ..) => *op == optitrust_ast::BinOp::Comma,
        Kind::Opaque(opaque) => !opaque.inert,
        kind => matches!(kind, Kind::Conditional(..) | Kind::Set { .. } | Kind::Increment { .. }),
    }
}

impl Lowerer<'_> {
    /// Whether the declaration takes its type from its initialiser.
    pub(in crate::lower) fn is_deduced(&self, ty: &Type) -> bool {
        self.is_cpp() && std::iter::successors(Some(ty), |ty| ty.element()).any(is_auto)
    }

    /// A value where C++ lets `{...}` stand for one of this type.
    pub(in crate::lower) fn value_for(&mut self, node: &Node<Expression>, ty: &Type) -> Term {
        self.cpp.expected = Some(ty.clone());
        let value = self.value(node);
        self.cpp.expected = None;
        value
    }

    /// `T{...}`, or braces alone.
    pub(in crate::lower) fn braced_value(
        &mut self,
        ty: Option<Type>,
        items: &[Node<InitializerListItem>],
        tokens: &Range<usize>,
    ) -> Term {
        let items = if self.stream.is_any(tokens.end - 2, &["{", "("]) { &[] } else { items };
        let ty = ty.or(self.cpp.expected.take()).filter(|ty| !ty.is_array());
        let value = ty.as_ref().and_then(|ty| match ty.is_arithmetic() || ty.is_pointer() {
            true => self.scalar(items, ty).map(|value| value.cast(ty)),
            false => self.aggregate(items, ty),
        });
        value.unwrap_or_else(|| {
            if self.stream.is(tokens.start, "{") {
                self.refuse(tokens.start, "it has a list in braces that is no plain structure");
            }
            self.opaque("a list in braces", tokens, ty.unwrap_or_else(Type::unknown))
        })
    }

    /// The value in the braces of a number or a pointer.
    pub(in crate::lower) fn scalar(&mut self, items: &[Node<InitializerListItem>], ty: &Type) -> Option<Term> {
        match items {
            [] => Some(if ty.is_pointer() { Term::int(0).cast(ty) } else { Term::int(0) }),
            [only] if let Initializer::Expression(value) = &only.node.initializer.node => Some(self.value(value)),
            _ => None,
        }
    }

    /// The address that a reference of this type is bound to, or else the value of which it gets a temporary copy.
    pub(in crate::lower) fn referent(&mut self, node: &Node<Expression>, reference: &Type) -> Result<Term, Term> {
        let target = reference.element().cloned().unwrap_or_else(Type::unknown);
        self.cpp.expected = Some(target.clone());
        let place = self.expression(node);
        self.cpp.expected = None;
        self.bound(place, &target, &self.tokens(node))
    }

    fn bound(&mut self, place: Term, target: &Type, tokens: &Range<usize>) -> Result<Term, Term> {
        let is_enumeration =
            |ty: &Type| ty.spelling.as_ref().is_some_and(|name| self.file_scope().enumerations.contains(name));
        let is_same = place.ty().same_as(target) && is_enumeration(place.ty()) == is_enumeration(target);
        let differs_in_const = target.is_pointer()
            && place.ty().element().zip(target.element()).is_some_and(|(a, b)| a.qualifiers != b.qualifiers);
        if differs_in_const {
            self.refuse(tokens.start, "it binds a reference to a pointer of another type");
        }
        if place.is_place() && is_same && !is_bit_field(&place) {
            self.cpp.referents.extend(
                place.root_var().filter(|root| place.as_var().is_some() || root.ty().element().is_none()).cloned(),
            );
            return Ok(place.address());
        }
        Err(self.spelled(place.get(), tokens))
    }

    /// The type and the first value of a variable that is `auto` or a reference.
    pub(in crate::lower) fn deduced(
        &mut self,
        ty: &Type,
        initialiser: Option<&Node<Initializer>>,
    ) -> (Type, Option<Term>) {
        let at = initialiser.map_or(self.cpp.item.start, |node| self.tokens(node).start);
        let node = initialiser.and_then(|node| match &node.node {
            Initializer::Expression(value) => Some(value),
            Initializer::List(items) => match &items[..] {
                [only] if let Initializer::Expression(value) = &only.node.initializer.node => {
                    Some(value).filter(|_| !self.is_deduced(ty) || self.stream.is(at, "{"))
                }
                _ => None,
            },
        });
        let Some(node) = node.filter(|_| !ty.qualifiers.reference || !self.at_file_scope()) else {
            let what = if ty.qualifiers.reference { "a reference" } else { "an `auto`" };
            self.refuse(at, format!("it has {what} that is not a local with one value"));
            return (Type::unknown(), None);
        };
        let tokens = self.tokens(node);
        if let Some(target) = ty.element().filter(|_| ty.qualifiers.reference) {
            return self.local_reference(ty, target, node);
        }
        let value = self.value(node);
        let own = self.own_type(&value, &tokens).decayed();
        // The lengths of a cast are computed here.
        let mut own = if matches!(value.kind(), Kind::Cast(_)) { own } else { inherited(own) };
        if let Some((written, target)) = ty.element().zip(own.element()) {
            own = if is_auto(written) { target.clone().qualified(written.qualifiers).pointer_to() } else { own };
        }
        if own.is_unknown() {
            self.refuse(tokens.start, "it has an `auto` of a type that the tool cannot work out");
        }
        (own.qualified(ty.qualifiers), Some(value))
    }

    fn local_reference(&mut self, ty: &Type, target: &Type, node: &Node<Expression>) -> (Type, Option<Term>) {
        let (tokens, place) = (self.tokens(node), self.expression(node));
        let target = match is_auto(target) {
            true => inherited(self.own_type(&place, &tokens)).qualified(target.qualifiers),
            false => target.clone(),
        };
        match self.bound(place, &target, &tokens) {
            Ok(address) => (ty.with_element(target), Some(address)),
            Err(value) => {
                if may_be_a_variable(&value) || !target.qualifiers.constant || target.is_unknown() {
                    self.refuse(tokens.start, "it binds a reference to the result of an operator, `min` or `max`");
                }
                (target, Some(value))
            }
        }
    }

    /// Checks a variable that outlives its block, and makes a global integer constant into a name for its value.
    pub(in crate::lower) fn check_lasting(&mut self, var: &Var, value: Option<&Term>, at: usize) {
        let Some(value) = value.filter(|_| self.is_cpp() && !var.is_automatic()) else { return };
        let is_computed = |part: &Term| match part.kind() {
            Kind::Get(place) => {
                !place.ty().qualifiers.constant || place.root_var().is_none_or(|root| root.is_automatic())
            }
            _ => part.acts(&|_| false),
        };
        let is_harmless_constant = var.ty().cell().qualifiers.constant
            && !self.acts(value)
            && value.free_vars().iter().all(|used| match used.storage() {
                Storage::Function => self.linker.definitions.get(used).is_none_or(Term::is_formula),
                _ => used.ty().qualifiers.constant && used.ty().is_arithmetic() && !used.is_automatic(),
            });
        if value.descendants().any(is_computed) && !is_harmless_constant {
            self.refuse(at, format!("it initialises `{var}`, which outlives a call, when the program runs"));
        }
        let int = var.ty().as_int().filter(|_| var.ty().qualifiers.constant && !var.ty().is_watched());
        if let Some(int) = int.filter(|_| self.at_file_scope())
            && let Some(value) = self.evaluated(value).constant_value()
        {
            self.bind(var.name().into(), Binding::Constant(var.clone(), int.wrap(value)));
        }
    }

    /// The term with the values of its calls, on constants, of functions that are one formula.
    fn evaluated(&self, term: &Term) -> Term {
        let term = term.map_children(|part| self.evaluated(part));
        let value = || {
            let Kind::Call(callee, arguments) = term.kind() else { return None };
            let callee = callee.as_var().filter(|var| !self.linker.weak.contains(var))?;
            let function = self.linker.definitions.get(callee).filter(|own| own.is_formula())?.as_function()?;
            let [only] = function.body.statements() else { return None };
            let Kind::Return(Some(result)) = only.kind() else { return None };
            (!result.has_effects()).then_some(())?;
            let given = function.params.iter().zip(arguments);
            let result = given
                .fold(result.clone(), |result, (param, it)| result.substitute(param, &it.clone().cast(param.ty())));
            Some(Term::new(Kind::Int(result.cast(term.ty()).constant_value()?), term.ty().clone()))
        };
        value().unwrap_or(term.clone())
    }
}
