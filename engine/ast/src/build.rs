//! Builders that give each term the type that C gives it.

use crate::{BinOp, IntType, Kind, Loop, LoopMode, Term, Type, TypeKind, UnOp, Var};

impl Term {
    /// An `int` literal, or a `long` one if the value needs it.
    pub fn int(value: i128) -> Self {
        let fits = IntType::INT.holds(value.abs());
        Self::new(Kind::Int(value), if fits { Type::int() } else { Type::long() })
    }

    pub fn long(value: i128) -> Self {
        Self::new(Kind::Int(value), Type::long())
    }

    /// The place `var`.
    pub fn var(var: &Var) -> Self {
        Self::new(Kind::Var(var.clone()), var.ty().clone())
    }

    /// The value of `var`.
    pub fn read(var: &Var) -> Self {
        Self::var(var).get()
    }

    /// The value of this place. Arrays, functions and terms that are values already are left as they are.
    pub fn get(self) -> Self {
        if !self.is_place() || matches!(self.ty().kind(), TypeKind::Array(..) | TypeKind::Function(_)) {
            return self;
        }
        let ty = self.ty().unqualified();
        Self::new(Kind::Get(self), ty)
    }

    /// The place `self[index]`.
    pub fn index(self, index: Self) -> Self {
        let ty = self.ty().element().cloned().unwrap_or_else(Type::void);
        Self::new(Kind::Index(self.get(), index), ty)
    }

    /// The place `*self`.
    pub fn dereference(self) -> Self {
        let ty = self.ty().element().cloned().unwrap_or_else(Type::void);
        Self::new(Kind::Deref(self.get()), ty)
    }

    /// `self.name`, if the record has such a field.
    pub fn field(self, name: &str) -> Option<Self> {
        let ty = self.ty().as_record()?.field(name)?.ty.clone().qualified(self.ty().qualifiers);
        Some(Self::new(Kind::Field(self, name.into()), ty))
    }

    pub fn address(self) -> Self {
        let ty = self.ty().pointer_to();
        Self::new(Kind::AddressOf(self), ty)
    }

    /// `self = value`.
    pub fn set(self, value: Self) -> Self {
        self.update(None, value)
    }

    /// `self op= value`.
    pub fn update(self, op: Option<BinOp>, value: Self) -> Self {
        let ty = self.ty().unqualified();
        Self::new(Kind::Set { place: self, op, value }, ty)
    }

    pub fn unary(op: UnOp, operand: Self) -> Self {
        let ty = if op == UnOp::Not { Type::int() } else { operand.ty().promoted() };
        Self::new(Kind::Unary(op, operand), ty)
    }

    pub fn binary(op: BinOp, left: Self, right: Self) -> Self {
        let ty = match op {
            BinOp::And | BinOp::Or => Type::int(),
            _ if op.is_comparison() => Type::int(),
            BinOp::Comma => right.ty().decayed(),
            BinOp::Shl | BinOp::Shr => left.ty().promoted(),
            BinOp::Min | BinOp::Max | BinOp::FloorDiv => Type::long(),
            BinOp::Sub if left.ty().element().is_some() && right.ty().element().is_some() => Type::long(),
            _ => left.ty().common(right.ty()),
        };
        Self::new(Kind::Binary(op, left, right), ty)
    }

    /// The terms joined from the left by `op`; `None` if there are none.
    pub fn fold(op: BinOp, terms: impl IntoIterator<Item = Self>) -> Option<Self> {
        terms.into_iter().reduce(|left, right| Self::binary(op, left, right))
    }

    pub fn conditional(condition: Self, yes: Self, no: Self) -> Self {
        let ty = yes.ty().common(no.ty());
        Self::new(Kind::Conditional(condition, yes, no), ty)
    }

    pub fn cast(self, ty: &Type) -> Self {
        Self::new(Kind::Cast(self), ty.unqualified())
    }

    /// This value as a `ty`, with a cast only if it has another type.
    pub fn converted(self, ty: &Type) -> Self {
        if self.is_value_of(ty) { self } else { self.cast(ty) }
    }

    /// Whether storing this value in a `ty` would surely leave it as it is.
    pub fn is_value_of(&self, ty: &Type) -> bool {
        let may_have_excess = ty.is_half() && matches!(self.kind(), Kind::Cast(_) | Kind::Binary(..));
        self.ty().decayed().same_as(ty) && !ty.is_unknown() && !may_have_excess
    }

    pub fn call(callee: Self, arguments: Vec<Self>) -> Self {
        let ty = match callee.ty().element().unwrap_or(callee.ty()).kind() {
            TypeKind::Function(signature) => signature.result.unqualified(),
            _ => Type::int(),
        };
        Self::new(Kind::Call(callee, arguments), ty)
    }

    pub fn statement(kind: Kind) -> Self {
        Self::new(kind, Type::void())
    }

    pub fn declare(var: &Var, init: Option<Self>) -> Self {
        Self::statement(Kind::Let(var.clone(), init))
    }

    pub fn seq(statements: Vec<Self>) -> Self {
        Self::statement(Kind::Seq(statements))
    }

    pub fn branch(condition: Self, yes: Vec<Self>, no: Vec<Self>) -> Self {
        Self::statement(Kind::If(condition, Self::seq(yes), Self::seq(no)))
    }

    /// This block with other statements.
    pub fn with_statements(&self, statements: Vec<Self>) -> Self {
        self.with_kind(Kind::Seq(statements))
    }

    /// This loop with its header or body edited. Any other term is returned as it is.
    pub fn with_loop(&self, edit: impl FnOnce(&mut Loop)) -> Self {
        let Some(mut header) = self.as_loop().cloned() else { return self.clone() };
        edit(&mut header);
        self.with_kind(Kind::For(header))
    }
}

impl Loop {
    /// `for (T index = start; index < stop; index++) body`.
    pub fn counting(index: &Var, start: Term, stop: Term, body: Vec<Term>) -> Self {
        Self {
            index: index.clone(),
            declares: true,
            start,
            comparison: BinOp::Lt,
            stop,
            step: Term::int(1),
            body: Term::seq(body),
            mode: LoopMode::default(),
            axes: vec![index.source_name().clone()],
            by: 1,
        }
    }
}

impl From<Loop> for Term {
    fn from(header: Loop) -> Self {
        Self::statement(Kind::For(header))
    }
}
