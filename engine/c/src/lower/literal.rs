//! Lowering for the prover. It rewrites no idiom, and keeps the jumps and vectors that steps have no terms for.

use super::Lowerer;
use lang_c::{
    ast::{Label, LabeledStatement, Statement},
    span::Node,
};
use optitrust_ast::{Name, NodeId, Term, Type, TypeKind, Var};
use std::{collections::HashMap, ops::Range};

/// What a `Seq` of a [literal](crate::Unit::literal) file stands for, if it is no block.
#[derive(Clone, Debug)]
pub enum Role {
    /// A statement expression, whose value is that of its last part.
    Value,
    /// Its parts are the subject and the body.
    Switch,
    /// With its first and last value, or none for `default`. Its part is the statement.
    Case(Option<(i128, i128)>),
    Label(Name),
    Goto(Name),
}

/// What a literal file says beside its terms.
#[derive(Clone, Default)]
pub struct Literal {
    pub roles: HashMap<NodeId, Role>,
    /// The whole type and the first value of each object that has linkage, also from a header or a `--with` file.
    pub objects: HashMap<Var, (Type, Option<Term>)>,
}

impl Lowerer<'_> {
    pub(super) fn is_literal(&self) -> bool {
        self.linker.literal.is_some()
    }

    fn in_role(&mut self, role: Role, parts: Vec<Term>, ty: Type) -> Option<Term> {
        let term = Term::seq(parts).with_type(ty);
        self.linker.literal.as_mut()?.roles.insert(term.id(), role);
        Some(term)
    }

    /// A `switch`, a `goto` or a statement with a label. `None` for any other, and if the file is not literal.
    pub(super) fn literal_jump(&mut self, node: &Node<Statement>) -> Option<Term> {
        let (role, parts) = match &node.node {
            _ if !self.is_literal() => return None,
            Statement::Switch(it) => {
                (Role::Switch, vec![self.value(&it.node.expression), self.body(&it.node.statement)])
            }
            Statement::Goto(label) => (Role::Goto(self.first_token(label).text.clone()), vec![]),
            Statement::Labeled(it) => (self.label(&it.node)?, Vec::from_iter(self.statement(&it.node.statement))),
            _ => return None,
        };
        self.in_role(role, parts, Type::void())
    }

    fn label(&mut self, node: &LabeledStatement) -> Option<Role> {
        let (first, last) = match &node.label.node {
            Label::Identifier(name) => return Some(Role::Label(self.first_token(name).text.clone())),
            Label::Default => return Some(Role::Case(None)),
            Label::Case(value) => (value, value),
            Label::CaseRange(range) => (&range.node.low, &range.node.high),
        };
        let range = self.value(first).constant_value().zip(self.value(last).constant_value());
        if range.is_none() {
            self.refuse(self.tokens(first).start, "the value of one of its cases is unknown");
        }
        range.map(|range| Role::Case(Some(range)))
    }

    pub(super) fn literal_value(&mut self, block: &Node<Statement>) -> Option<Term> {
        let parts = self.body(block).statements().to_vec();
        let ty = parts.last().map_or_else(Type::void, |last| last.ty().decayed());
        self.in_role(Role::Value, parts, ty)
    }

    /// The vector that the attributes among the tokens make of `ty`, or `ty` itself under a mere `may_alias`.
    pub(super) fn literal_type(&self, ty: &Type, attributes: &[&str], tokens: Range<usize>) -> Option<Type> {
        let is_beyond = |name: &&str| ["ext_vector_type", "mode", "scalar_storage_order"].contains(name);
        if !self.is_literal() || attributes.iter().any(is_beyond) {
            return None;
        }
        if !attributes.contains(&"vector_size") {
            return Some(ty.clone());
        }
        let lanes = self.alignment_requests(tokens).vector_size()? / ty.size().filter(|_| ty.is_arithmetic())?;
        Some(Type::from(TypeKind::Vector(ty.unqualified(), lanes.try_into().ok()?)).qualified(ty.qualifiers))
    }

    /// A later declaration may give the length or the value that an earlier one left out.
    pub(super) fn note_object(&mut self, var: &Var, ty: &Type, value: Option<&Term>) {
        let Some(literal) = self.linker.literal.as_mut() else { return };
        let known = literal.objects.entry(var.clone()).or_insert((ty.clone(), None));
        if value.is_some() || known.1.is_none() && ty.dimensions().iter().all(Option::is_some) {
            *known = (ty.clone(), value.cloned());
        }
    }
}
