//! Expressions, with the parentheses that C needs and those that compilers ask for.

use super::{Printer, cpp};
use optitrust_ast::{BinOp, FloatType, Form, IntType, Kind, Term, TypeKind, UnOp};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Comma,
    Assignment,
    Conditional,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

fn operator_level(op: BinOp) -> Level {
    match op {
        BinOp::Comma => Level::Comma,
        BinOp::Or => Level::Or,
        BinOp::And => Level::And,
        BinOp::BitOr => Level::BitOr,
        BinOp::BitXor => Level::BitXor,
        BinOp::BitAnd => Level::BitAnd,
        BinOp::Eq | BinOp::Ne => Level::Equality,
        BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge => Level::Relation,
        BinOp::Shl | BinOp::Shr => Level::Shift,
        BinOp::Add | BinOp::Sub => Level::Sum,
        BinOp::Mul | BinOp::Div | BinOp::Rem => Level::Product,
        BinOp::Min | BinOp::Max | BinOp::FloorDiv => Level::Postfix,
    }
}

fn level(term: &Term) -> Level {
    match term.kind() {
        _ if cpp::is_reference(term) => Level::Prefix,
        Kind::Deref(pointer) if cpp::is_reference(pointer) => Level::Postfix,
        Kind::Get(place) => level(place),
        Kind::Int(value) if *value < 0 || term.ty().as_int().is_some_and(|int| int.bits > 64) => Level::Prefix,
        Kind::Float(value) if value.is_sign_negative() => Level::Prefix,
        Kind::Set { .. } => Level::Assignment,
        Kind::Conditional(..) => Level::Conditional,
        Kind::Binary(op, ..) => operator_level(*op),
        Kind::Deref(_) | Kind::AddressOf(_) | Kind::Unary(..) | Kind::Cast(_) | Kind::SizeOf(_) => Level::Prefix,
        Kind::Increment { postfix: false, .. } => Level::Prefix,
        Kind::Opaque(opaque) if opaque.form == Form::LooseExpression => Level::Assignment,
        Kind::Opaque(opaque) if opaque.text.starts_with("sizeof") => Level::Prefix,
        _ => Level::Postfix,
    }
}

pub fn is_prefixed(term: &Term) -> bool {
    level(term) == Level::Prefix
}

/// Whether `part` needs parentheses as the child of `parent` at `position`.
pub fn needs_parentheses(parent: &Term, position: usize, part: &Term) -> bool {
    let own = level(part);
    match (parent.kind(), position) {
        (Kind::Binary(op, ..), _) if operator_level(*op) < Level::Postfix => {
            needs_parentheses_beside(*op, position, part)
        }
        (Kind::Index(..) | Kind::Call(..) | Kind::Field(..) | Kind::Increment { postfix: true, .. }, 0) => {
            own < Level::Postfix
        }
        (Kind::Unary(UnOp::Neg | UnOp::Plus, _), _)
            if matches!(part.kind(), Kind::Unary(..) | Kind::Int(_) | Kind::Float(_)) =>
        {
            own < Level::Postfix
        }
        (
            Kind::Deref(_)
            | Kind::AddressOf(_)
            | Kind::Unary(..)
            | Kind::Cast(_)
            | Kind::Increment { .. }
            | Kind::Set { .. },
            0,
        ) => own < Level::Prefix,
        (Kind::Conditional(..), 0) => own <= Level::Conditional || (Level::BitOr..=Level::BitAnd).contains(&own),
        (Kind::Conditional(..), 1) => own <= Level::Conditional,
        (Kind::Conditional(..), _) => own < Level::Conditional,
        (Kind::If(..) | Kind::Repeat(_), _) => own == Level::Assignment,
        (Kind::Get(_), _) => own < Level::Postfix,
        _ => own == Level::Comma,
    }
}

pub fn needs_parentheses_beside(op: BinOp, position: usize, part: &Term) -> bool {
    let (outer, own) = (operator_level(op), level(part));
    let draws_warning = match outer {
        Level::Or => own == Level::And,
        Level::BitOr | Level::BitXor | Level::BitAnd | Level::Shift => own != outer && own < Level::Prefix,
        Level::Equality | Level::Relation => {
            own <= Level::Relation || position == 0 && matches!(part.kind(), Kind::Unary(UnOp::Not, _))
        }
        _ => false,
    };
    // Regrouping a chain of `&&` or `||` changes nothing.
    let regroups = own == outer && position == 1 && !matches!(op, BinOp::And | BinOp::Or);
    own < outer || regroups || draws_warning
}

impl Printer<'_> {
    pub(super) fn expression(&mut self, term: &Term) {
        self.operand(term, false);
    }

    /// `is_tight` asks for parentheses, unless the term's spelling has its own.
    pub(super) fn operand(&mut self, term: &Term, is_tight: bool) {
        let (text, is_enclosed) = match self.spelling(term) {
            Some(spelling) => (self.qualified(spelling).into(), true),
            // A braced initialiser is no expression without its type.
            None if matches!(term.kind(), Kind::Aggregate(_))
                && !term.span().is_some_and(|it| it.bytes().starts_with(b"(")) =>
            {
                (self.capture(|this| this.operation(term)), false)
            }
            None if let Some(copy) = self.respelled(term) => copy,
            None if let Some(call) = self.extremum(term) => (call.into(), true),
            None => (self.capture(|this| this.operation(term)), false),
        };
        if is_tight && !is_enclosed {
            self.out.write(&[b"(", &text[..], b")"].concat());
        } else {
            self.write_apart(&text);
        }
    }

    pub(super) fn part(&mut self, parent: &Term, position: usize, part: &Term) {
        self.operand(part, needs_parentheses(parent, position, part));
    }

    /// A value that C converts to `long` or wider anyway, which so needs no suffix or cast.
    pub(super) fn widened(&mut self, term: &Term, is_tight: impl Fn(&Term) -> bool) {
        let is_long = term.ty().as_int() == Some(IntType::LONG) && !term.is_verbatim() && term.spelling().is_none();
        match term.kind() {
            Kind::Int(value) if is_long && IntType::INT.holds(value.abs()) => {
                self.operand(&Term::int(*value), is_tight(term))
            }
            Kind::Cast(narrow) if is_long && narrow.ty().as_int().is_some_and(|int| IntType::INT.contains(int)) => {
                self.operand(narrow, is_tight(narrow));
            }
            _ => self.operand(term, is_tight(term)),
        }
    }

    /// A value that is stored, or is an initialiser.
    pub(super) fn stored(&mut self, value: &Term) {
        self.widened(value, |value| level(value) == Level::Comma);
    }

    fn list(&mut self, items: &[Term], print: impl Fn(&mut Self, &Term)) {
        for (position, item) in items.iter().enumerate() {
            self.write(if position > 0 { ", " } else { "" });
            print(self, item);
        }
    }

    pub(super) fn initialiser(&mut self, value: &Term) {
        let Kind::Aggregate(members) = value.kind() else { return self.stored(value) };
        if let Some((text, _)) = self.respelled(value) {
            return self.out.write(&text);
        }
        self.write(if members.is_empty() && !self.is_cpp() { "{0" } else { "{" });
        self.list(members, Self::initialiser);
        self.write("}");
    }

    /// The term's own operator, written afresh.
    fn operation(&mut self, term: &Term) {
        if let Some(condition) = self.asserted(term) {
            self.write("assert(");
            self.part(term, 2, condition);
            return self.write(")");
        }
        match term.kind() {
            Kind::Int(value) => self.write(&integer(*value, term.ty().as_int().unwrap_or(IntType::INT))),
            Kind::Float(value) => self.write(&float(*value, term.ty().as_float().unwrap_or(FloatType::Double))),
            Kind::Var(var) => self.variable(var),
            _ if cpp::is_reference(term) => {
                self.write("&");
                self.reference(term);
            }
            Kind::Deref(pointer) if cpp::is_reference(pointer) => self.reference(pointer),
            Kind::Cast(zero)
                if self.is_cpp()
                    && zero.constant_value() == Some(0)
                    && term.ty().element().is_some_and(|it| it.is_void()) =>
            {
                self.write("nullptr")
            }
            Kind::Get(place) => self.expression(place),
            Kind::Index(base, index) => {
                self.part(term, 0, base);
                self.write("[");
                self.stored(index);
                self.write("]");
            }
            Kind::Field(record, name) => self.field(term, record, name),
            Kind::Deref(operand) => self.prefix(term, "*", operand),
            Kind::AddressOf(operand) => self.prefix(term, "&", operand),
            Kind::Unary(op, operand) => {
                let symbol = match op {
                    UnOp::Plus => "+",
                    UnOp::Neg => "-",
                    UnOp::Not => "!",
                    UnOp::BitNot => "~",
                };
                self.prefix(term, symbol, operand);
            }
            Kind::Cast(operand) => {
                let ty = self.declarator(term.ty(), "");
                self.prefix(term, &format!("({ty})"), operand);
            }
            Kind::Increment { place, down, postfix } => {
                let symbol = if *down { "--" } else { "++" };
                self.prefix(term, if *postfix { "" } else { symbol }, place);
                self.write(if *postfix { symbol } else { "" });
            }
            Kind::Set { place, op, value } => {
                self.part(term, 0, place);
                self.write(&format!(" {}= ", op.map_or("", BinOp::symbol)));
                if op.is_none() || place.ty().as_int() == Some(IntType::LONG) {
                    self.stored(value)
                } else {
                    self.part(term, 1, value)
                }
            }
            Kind::Binary(op, left, right) => self.binary(*op, left, right),
            Kind::Conditional(condition, yes, no) => {
                self.part(term, 0, condition);
                self.write(" ? ");
                self.part(term, 1, yes);
                self.write(" : ");
                self.part(term, 2, no);
            }
            Kind::Call(callee, arguments) => self.call(term, callee, arguments),
            Kind::Aggregate(members) => {
                let ty = self.declarator(term.ty(), "");
                let ty = if self.is_cpp() && !ty.contains(' ') { ty } else { format!("({ty})") };
                self.write(&format!("{ty}{{{}", if members.is_empty() && !self.is_cpp() { "0" } else { "" }));
                self.list(members, Self::initialiser);
                self.write("}");
            }
            Kind::SizeOf(ty) => {
                let ty = self.declarator(ty, "");
                self.write(&format!("sizeof({ty})"));
            }
            Kind::Opaque(opaque) => self.write(&opaque.text),
            _ => {
                self.write("__extension__ ({ ");
                self.statement(term);
                self.write(" })");
            }
        }
    }

    fn call(&mut self, term: &Term, callee: &Term, arguments: &[Term]) {
        self.part(term, 0, callee);
        self.write("(");
        self.list(&cpp::arguments(callee, arguments, self.is_cpp()), |this, argument| this.part(term, 1, argument));
        if callee.span().is_none() && callee.as_var().is_some_and(|function| function.name() == crate::CONVERT_VECTOR) {
            let ty = self.declarator(term.ty(), "");
            self.write(&format!(", {ty}"));
        }
        self.write(")");
    }

    /// The name of a reference, or a call that gives one.
    fn reference(&mut self, pointer: &Term) {
        match pointer.kind() {
            Kind::Call(callee, arguments) => self.call(pointer, callee, arguments),
            _ => self.write(pointer.as_read().map_or("", |var| var.name())),
        }
    }

    /// The condition of an `assert`, whose expansion would spell out the file's name and a stale message.
    fn asserted<'t>(&self, term: &'t Term) -> Option<&'t Term> {
        term.span().filter(|span| span.bytes().starts_with(b"assert") && self.has_live_macros(span))?;
        let check = if let Kind::Binary(BinOp::Comma, _, check) = term.kind() { check } else { term };
        let Kind::Conditional(condition, _, failure) = check.kind() else { return None };
        let condition = if self.is_cpp() && !condition.is_verbatim() && matches!(condition.kind(), Kind::Cast(_)) {
            condition.child(0)
        } else {
            condition
        };
        let is_failure = |part: &Term| part.as_var().is_some_and(|function| function.name().starts_with("__assert"));
        failure.descendants().any(is_failure).then_some(condition)
    }

    fn prefix(&mut self, term: &Term, symbol: &str, operand: &Term) {
        self.write(symbol);
        self.part(term, 0, operand);
    }

    fn field(&mut self, term: &Term, record: &Term, name: &str) {
        let is_pointer = matches!(record.kind(), Kind::Deref(pointer) if !cpp::is_reference(pointer));
        match record.kind() {
            Kind::Field(outer, anonymous) if anonymous.is_empty() => return self.field(term, outer, name),
            Kind::Deref(pointer) if is_pointer => self.part(term, 0, pointer),
            _ => self.part(term, 0, record),
        }
        self.write(if is_pointer { "->" } else { "." });
        self.write(name);
    }

    pub(super) fn binary(&mut self, op: BinOp, left: &Term, right: &Term) {
        if operator_level(op) == Level::Postfix {
            let name = self.helper(op);
            self.write(&format!("{name}("));
            self.list(&[left.clone(), right.clone()], Self::stored);
            return self.write(")");
        }
        // One operand that is surely wide makes C widen the other.
        let is_wide = |term: &Term| {
            term.ty().as_int().is_some_and(|int| int.bits >= 64 && int.signed)
                || matches!(term.ty().kind(), TypeKind::Pointer(_))
        };
        let converts = !matches!(op, BinOp::Shl | BinOp::Shr | BinOp::Comma);
        let is_bare = |term: &Term| matches!(term.kind(), Kind::Int(_) | Kind::Cast(_));
        let widens_left = converts
            && is_wide(right)
            && (!is_bare(right) || matches!((left.kind(), right.kind()), (Kind::Int(_), Kind::Cast(_))));
        let widens_right = converts && is_wide(left) && !widens_left;
        for (position, part, is_widened) in [(0, left, widens_left), (1, right, widens_right)] {
            let is_tight = |part: &Term| needs_parentheses_beside(op, position, part);
            if is_widened {
                self.widened(part, is_tight)
            } else {
                self.operand(part, is_tight(part))
            }
            if position == 0 {
                self.write(&format!("{}{} ", if op == BinOp::Comma { "" } else { " " }, op.symbol()));
            }
        }
    }
}

pub fn integer(value: i128, ty: IntType) -> String {
    let ty = ty.promoted();
    if ty.bits > 64 {
        let name = super::types::keywords(ty);
        return match i64::try_from(value) {
            Ok(small) if small != i64::MIN => format!("({name}){small}"),
            _ => format!("(({name}){}L * 4294967296 * 4294967296 + {}UL)", value >> 64, value as u64),
        };
    }
    let length = if ty.name.contains("long long") {
        "LL"
    } else if ty.bits == 64 {
        "L"
    } else {
        ""
    };
    let suffix = format!("{}{length}", if ty.signed { "" } else { "U" });
    if ty.signed && value == ty.min() { format!("({}{suffix} - 1)", value + 1) } else { format!("{value}{suffix}") }
}

fn float(value: f64, ty: FloatType) -> String {
    let suffix = match ty {
        FloatType::Float => "f",
        FloatType::Double => "",
        FloatType::LongDouble => "l",
    };
    match ty {
        _ if value.is_nan() => format!("__builtin_nan{suffix}(\"\")"),
        _ if value.is_infinite() => format!("{}__builtin_inf{suffix}()", if value < 0.0 { "-" } else { "" }),
        FloatType::Float => format!("{:?}f", value as f32),
        FloatType::Double => format!("{value:?}"),
        FloatType::LongDouble => format!("((long double){value:?})"),
    }
}
