//! Expressions.

use super::{Binding, Lowerer, generic::complex_result, literals};
use crate::read::{
    lex::Class,
    syntax::{is_unusual_float, unescape},
};
use lang_c::{ast::*, span::Node};
use optitrust_ast::{
    BinOp, FloatType, Form, IntType, Kind, Opaque, Signature, Storage, Term, Type, TypeKind, UnOp, Var,
};
use std::ops::Range;

fn size_type() -> Type {
    IntType::UNSIGNED_LONG.into()
}

fn is_number(term: &Term) -> bool {
    matches!(term.kind(), Kind::Int(_) | Kind::Float(_))
}

impl Lowerer<'_> {
    pub(super) fn value(&mut self, node: &Node<Expression>) -> Term {
        let term = self.bare(node);
        let tokens = self.tokens(node);
        let term = self.folded(&term).unwrap_or(term);
        let is_read = term.is_place() && !matches!(term.ty().kind(), TypeKind::Array(..) | TypeKind::Function(_));
        let term = if is_read { self.spelled(term, &tokens).get() } else { term };
        self.spelled(term, &tokens)
    }

    /// A place stays a place.
    pub(super) fn expression(&mut self, node: &Node<Expression>) -> Term {
        let term = self.bare(node);
        self.spelled(term, &self.tokens(node))
    }

    /// The tokens, and then the same inside each pair of parentheses around them all.
    fn layers(&self, tokens: &Range<usize>) -> Vec<Range<usize>> {
        let inside = |outer: &Range<usize>| {
            let is_grouped = outer.len() > 2 && self.stream.is(outer.start, "(") && self.stream.is(outer.end - 1, ")");
            let is_grouped = is_grouped
                && !self.stream.is(outer.start + 1, "{")
                && self.stream.closing(outer.start) == outer.end - 1;
            is_grouped.then(|| outer.start + 1..outer.end - 1)
        };
        std::iter::successors(Some(tokens.clone()), inside).collect()
    }

    /// Gives the term the bytes that spell it, without the user's parentheses but with those of a macro.
    pub(super) fn spelled(&mut self, mut term: Term, tokens: &Range<usize>) -> Term {
        let layers = self.layers(tokens);
        let bare = &layers[layers.len() - 1];
        let names = layers.iter().filter(|layer| *layer != bare || layer.len() == 1);
        let name = names.filter(|_| self.host.is_none()).find_map(|layer| self.stream.macro_named(layer));
        // A macro that stands for a variable would not follow a change of scope.
        let is_users = || self.stream.file_of(tokens.start).is_some() || self.scopes.iter().any(|it| it.keeps_macros);
        if let Some(name) = name.filter(|_| is_users() && self.mentions(bare).is_empty()) {
            term = term.with_spelling(name.clone());
        } else if bare.len() == 1 && is_number(&term) {
            term = term.with_spelling(self.stream.tokens[bare.start].text.clone());
        }
        let is_written = |layer: &&Range<usize>| *layer != bare && self.stream.tokens[layer.start].bytes.is_some();
        let exact =
            layers.iter().filter(|layer| !is_written(layer)).find_map(|layer| Some((layer, self.exact_span(layer)?)));
        let Some((layer, span)) = exact else { return term.with_span(self.span(tokens), false) };
        let key = (&span).into();
        if layer != bare {
            self.layout.enclosed.insert(key);
        }
        let is_one_of = |at: usize, texts: &[&str]| texts.iter().any(|text| self.stream.is(at, text));
        if !is_one_of(layer.start.wrapping_sub(1), &["(", "["]) || !is_one_of(layer.end, &[")", "]"]) {
            self.layout.exposed.insert(key);
        }
        let term = term.with_span(Some(span), true);
        self.layout.expressions.entry(key).or_default().push(term.clone());
        term
    }

    fn bare(&mut self, node: &Node<Expression>) -> Term {
        let tokens = &self.layers(&self.tokens(node)).pop().unwrap_or_default();
        let lowered = match &node.node {
            Expression::Identifier(_) => Some(self.identifier(tokens)),
            Expression::Constant(_) => Some(self.literal(tokens)),
            Expression::StringLiteral(_) => Some(self.string(tokens)),
            Expression::Member(member) => self.member(&member.node),
            Expression::Call(call) => Some(self.call(&call.node, tokens)),
            Expression::UnaryOperator(unary) => self.unary(&unary.node),
            Expression::BinaryOperator(binary) => self.binary(&binary.node, tokens),
            Expression::Conditional(conditional) => Some(self.conditional(&conditional.node)),
            Expression::Comma(operands) => {
                Term::fold(BinOp::Comma, operands.iter().map(|it| self.value(it)).collect::<Vec<_>>())
            }
            Expression::Cast(cast) => {
                let ty = self.type_name(&cast.node.type_name);
                let value = self.value(&cast.node.expression);
                if ty.qualifiers.reference || self.is_cpp() && ty.as_record().is_some() && !value.ty().same_as(&ty) {
                    self.refuse(tokens.start, "it casts to a reference or a structure");
                }
                Some(value.cast(&ty))
            }
            Expression::CompoundLiteral(literal)
                if self.is_cpp() && !self.stream.is_any(tokens.start, &["(", "__extension__"]) =>
            {
                let ty = (!self.stream.is(tokens.start, "{")).then(|| self.type_name(&literal.node.type_name));
                Some(self.braced_value(ty, &literal.node.initializer_list, tokens))
            }
            Expression::CompoundLiteral(literal) => {
                let ty = self.type_name(&literal.node.type_name);
                // An array literal is an object with an address, which a value is not.
                let items =
                    Some(&literal.node.initializer_list).filter(|_| ty.as_record().is_some() || self.is_literal());
                let value = items.and_then(|items| self.aggregate(items, &self.counted(&ty, items)));
                Some(value.unwrap_or_else(|| self.opaque("a compound literal", tokens, ty.decayed())))
            }
            Expression::SizeOfTy(name) => {
                let ty = self.type_name(&name.node.0);
                Some(self.size_of(ty, tokens))
            }
            Expression::SizeOfVal(operand) => {
                self.measure(tokens);
                let measured = self.expression(&operand.node.0);
                let ty = self.own_type(&measured, &self.tokens(&operand.node.0));
                Some(self.size_of(ty, tokens))
            }
            Expression::AlignOf(_) | Expression::OffsetOf(_) if self.mentions(tokens).is_empty() => {
                Some(self.inert("the layout of a type", tokens, size_type()))
            }
            Expression::VaArg(argument) => {
                let ty = self.type_name(&argument.node.type_name);
                Some(self.opaque("`va_arg`", tokens, ty))
            }
            Expression::Statement(block) if self.is_literal() => self.literal_value(block),
            Expression::Statement(block) => Some(
                self.statement_expression(block)
                    .unwrap_or_else(|| self.opaque("a statement expression", tokens, Type::unknown())),
            ),
            _ => None,
        };
        lowered.unwrap_or_else(|| {
            self.opaque_as(Form::LooseExpression, "an expression beyond the tool", tokens, Type::unknown())
        })
    }

    fn identifier(&mut self, tokens: &Range<usize>) -> Term {
        let name = &self.stream.tokens[tokens.start].text;
        if let Some(term) = self.is_cpp().then(|| self.cpp_name(tokens.start)).flatten() {
            return term;
        }
        match self.resolve(tokens.start).cloned() {
            Some(Binding::Var(var)) => {
                if self.linker.aliases.contains(&var) {
                    self.refuse(tokens.start, format!("it uses `{var}`, which may be another name for something else"));
                }
                Term::var(&var)
            }
            Some(Binding::Enumerator(Some(value))) if IntType::INT.holds(value) => {
                Term::new(Kind::Int(value), Type::int())
            }
            Some(_) => self.inert("an enumerator of unknown value", tokens, Type::unknown()),
            None if self.stream.dialect.has_c23_keywords && ["true", "false"].contains(&&**name) => {
                Term::new(Kind::Int((&**name == "true").into()), IntType::BOOL.into())
            }
            None if self.stream.dialect.has_c23_keywords && &**name == "nullptr" => {
                Term::int(0).cast(&Type::void().pointer_to())
            }
            None if ["__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"].contains(&&**name) => {
                self.inert("the function's name", tokens, self.char_type().constant().pointer_to())
            }
            None => {
                self.refuse(tokens.start, format!("`{name}` is not declared in a way that the tool can read"));
                if self.outer.is_some() {
                    self.refusal = Some(optitrust_ast::Diagnostic::unusable(format!("`{name}` is not in scope")));
                }
                self.opaque("an unknown name", tokens, Type::unknown())
            }
        }
    }

    fn literal(&self, tokens: &Range<usize>) -> Term {
        // `__extension__` may stand before it.
        let token = &self.stream.tokens[tokens.end - 1];
        let term = match token.class {
            Class::Character => literals::character(&token.text, &self.stream.dialect).ok_or(None),
            _ => literals::number(&token.text, &self.stream.dialect),
        };
        term.unwrap_or_else(|ty| self.inert("a literal", tokens, ty.unwrap_or_else(Type::unknown)))
    }

    pub(super) fn string(&self, tokens: &Range<usize>) -> Term {
        let parts = &self.stream.tokens[tokens.clone()];
        let inside = |text: &str| {
            unescape(text.split_once('"').and_then(|(_, rest)| rest.strip_suffix('"')).unwrap_or_default())
        };
        let string = parts.iter().map(|part| inside(&part.text)).collect::<String>().into();
        let is_narrow = parts.iter().all(|part| part.text.starts_with('"') || part.text.starts_with("u8"));
        let ty = TypeKind::Array(if is_narrow { self.char_type() } else { Type::unknown() }, None).into();
        Term::new(Kind::Opaque(Opaque { inert: true, string: Some(string), ..self.describe("a string", tokens) }), ty)
    }

    fn size_of(&self, ty: Type, tokens: &Range<usize>) -> Term {
        let is_fixed = |length: Option<&Term>| length.is_some_and(|length| length.free_vars().is_empty());
        let is_printable = !matches!(ty.cell().kind(), TypeKind::Other(_) | TypeKind::Function(_));
        match ty.dimensions().into_iter().all(is_fixed) && ty.lengths().into_iter().map(Some).all(is_fixed) {
            is_fixed if is_fixed && is_printable || self.is_literal() => Term::new(Kind::SizeOf(ty), size_type()),
            _ if self.mentions(tokens).is_empty() => self.inert("a `sizeof`", tokens, size_type()),
            _ => self.opaque("the size of a variable-length array", tokens, size_type()),
        }
    }

    fn member(&mut self, member: &MemberExpression) -> Option<Term> {
        let record = match member.operator.node {
            MemberOperator::Direct => self.expression(&member.expression),
            MemberOperator::Indirect => {
                let pointer = self.value(&member.expression);
                let span = pointer.span().cloned();
                pointer.dereference().with_span(span, false)
            }
        };
        // In C these give a copy, whose arrays are not the variable's.
        let is_variable = self.is_cpp() && super::cpp::may_be_a_variable(&record);
        field(record, &self.first_token(&member.identifier).text).filter(|field| !is_variable || !field.ty().is_array())
    }

    fn call(&mut self, call: &CallExpression, tokens: &Range<usize>) -> Term {
        let name = &self.first_token(&call.callee).text;
        if name.starts_with("__tg_") || &**name == "__builtin_tgmath" {
            return self
                .generic_call(call)
                .unwrap_or_else(|| self.opaque("a type-generic call", tokens, Type::unknown()));
        }
        if let Some(term) = self.is_cpp().then(|| self.overloaded_call(call, tokens)).flatten() {
            return term;
        }
        let is_undeclared = matches!(call.callee.node, Expression::Identifier(_)) && self.lookup(name).is_none();
        if is_undeclared && (name.contains("lignof") || UNEVALUATED.contains(&&**name)) {
            let ty = if name.contains("lignof") { size_type() } else { Type::unknown() };
            let is_constant = self.mentions(tokens).is_empty();
            return if is_constant {
                self.inert("a built-in", tokens, ty)
            } else {
                self.opaque("a built-in", tokens, ty)
            };
        }
        let special = ["inf", "inff", "nan", "nanf", "huge_val", "huge_valf"];
        let constant =
            name.strip_prefix("__builtin_").filter(|stem| special.contains(stem) && self.mentions(tokens).is_empty());
        if let Some(stem) = constant.filter(|_| !self.is_literal()) {
            return self.inert("a literal", tokens, built_in_result(stem));
        }
        let callee = match is_undeclared
            && (self.outer.is_none() && !self.is_cpp()
                || ["__builtin_", "__atomic_", "__sync_"].iter().any(|stem| name.starts_with(stem)))
        {
            true => {
                let function = Term::var(&self.undeclared_function(name));
                self.spelled(function, &self.tokens(&call.callee))
            }
            false => self.value(&call.callee),
        };
        if let [vector, ty] = &call.arguments[..]
            && **name == *crate::CONVERT_VECTOR
            && self.is_literal()
            && let Some(Binding::Type(ty)) = self.lookup(&self.first_token(ty).text).cloned()
        {
            return Term::call(callee, vec![self.value(vector)]).with_type(ty);
        }
        if self.is_cpp() {
            return self.cpp_call(callee, call, tokens);
        }
        let is_known = matches!(callee.ty().element().unwrap_or(callee.ty()).kind(), TypeKind::Function(_));
        let term = Term::call(callee, call.arguments.iter().map(|argument| self.value(argument)).collect());
        if is_known { term } else { term.with_type(Type::unknown()) }
    }

    /// A built-in, or a function that C89 lets the user call without a declaration.
    pub(super) fn undeclared_function(&mut self, name: &str) -> Var {
        let stem = name.strip_prefix("__builtin_");
        let ty = match stem.and_then(|stem| self.scopes[0].names.get(stem)) {
            Some(Binding::Var(namesake))
                if self.linker.library.contains(namesake) && namesake.storage() == Storage::Function =>
            {
                namesake.ty().clone()
            }
            _ => TypeKind::Function(Signature {
                result: built_in_result(stem.unwrap_or_default()),
                params: vec![],
                variadic: true,
            })
            .into(),
        };
        let var = self
            .linker
            .undeclared
            .entry(name.into())
            .or_insert_with(|| Var::new(name, ty, Storage::Function, None))
            .clone();
        self.linker.library.extend(stem.map(|_| var.clone()));
        var
    }

    fn unary(&mut self, unary: &UnaryOperatorExpression) -> Option<Term> {
        let operator = self.tokens(&unary.operator).start;
        let op = match &*self.stream.tokens[operator].text {
            "+" => UnOp::Plus,
            "-" => UnOp::Neg,
            "!" => UnOp::Not,
            "~" => UnOp::BitNot,
            "*" => {
                let pointer = self.value(&unary.operand);
                self.check_operands(operator, &[&pointer]);
                return Some(pointer).filter(|it| it.ty().element().is_some()).map(Term::dereference);
            }
            "&" => return self.place(&unary.operand).map(Term::address),
            step @ ("++" | "--") => {
                let place = self.place(&unary.operand)?;
                self.check_operands(operator, &[&place]);
                let postfix =
                    matches!(unary.operator.node, UnaryOperator::PostIncrement | UnaryOperator::PostDecrement);
                let ty = place.ty().unqualified();
                return Some(Term::new(Kind::Increment { place, down: step == "--", postfix }, ty));
            }
            _ => return None,
        };
        let operand = self.value(&unary.operand);
        self.check_operands(operator, &[&operand]);
        let is_unknown = op != UnOp::Not && self.may_widen(operand.ty());
        let term = Term::unary(op, operand);
        Some(if is_unknown { term.with_type(Type::unknown()) } else { term })
    }

    fn place(&mut self, node: &Node<Expression>) -> Option<Term> {
        Some(self.expression(node)).filter(Term::is_place)
    }

    fn binary(&mut self, binary: &BinaryOperatorExpression, tokens: &Range<usize>) -> Option<Term> {
        use BinaryOperator::*;
        let operator = self.tokens(&binary.lhs).end;
        // The parser was shown a declaration of C++ where there is none.
        let is_misread = match binary.operator.node {
            Multiply => self.stream.is(operator, "&"),
            Assign => self.stream.is_any(operator, &["(", "{"]),
            _ => false,
        };
        if is_misread {
            self.refuse(operator, "it has a variable with the name of a type");
        }
        let (op, assigns) = match binary.operator.node {
            Index => {
                let (left, right) = (self.value(&binary.lhs), self.value(&binary.rhs));
                if self.needs_order(&left, &right) {
                    return Some(self.ordered(tokens, left.ty().element().unwrap_or(&Type::unknown())));
                }
                if let TypeKind::Vector(lane, _) = left.ty().kind() {
                    let lane = lane.clone();
                    return Some(Term::new(Kind::Index(left, right), lane));
                }
                let (base, index) = if left.ty().element().is_some() { (left, right) } else { (right, left) };
                return base.ty().element().is_some().then(|| base.index(index));
            }
            Assign => {
                let place = self.place(&binary.lhs)?;
                let value = self.value_for(&binary.rhs, place.ty());
                let is_ordered = self.assignment_needs_order(&place, &value);
                return Some(if is_ordered { self.ordered(tokens, place.ty()) } else { place.set(value) });
            }
            Multiply => (BinOp::Mul, false),
            Divide => (BinOp::Div, false),
            Modulo => (BinOp::Rem, false),
            Plus => (BinOp::Add, false),
            Minus => (BinOp::Sub, false),
            ShiftLeft => (BinOp::Shl, false),
            ShiftRight => (BinOp::Shr, false),
            Less => (BinOp::Lt, false),
            Greater => (BinOp::Gt, false),
            LessOrEqual => (BinOp::Le, false),
            GreaterOrEqual => (BinOp::Ge, false),
            Equals => (BinOp::Eq, false),
            NotEquals => (BinOp::Ne, false),
            BitwiseAnd => (BinOp::BitAnd, false),
            BitwiseXor => (BinOp::BitXor, false),
            BitwiseOr => (BinOp::BitOr, false),
            LogicalAnd => (BinOp::And, false),
            LogicalOr => (BinOp::Or, false),
            AssignMultiply => (BinOp::Mul, true),
            AssignDivide => (BinOp::Div, true),
            AssignModulo => (BinOp::Rem, true),
            AssignPlus => (BinOp::Add, true),
            AssignMinus => (BinOp::Sub, true),
            AssignShiftLeft => (BinOp::Shl, true),
            AssignShiftRight => (BinOp::Shr, true),
            AssignBitwiseAnd => (BinOp::BitAnd, true),
            AssignBitwiseXor => (BinOp::BitXor, true),
            AssignBitwiseOr => (BinOp::BitOr, true),
        };
        if assigns {
            let (place, value) = (self.place(&binary.lhs)?, self.value(&binary.rhs));
            self.check_operands(operator, &[&place, &value]);
            let is_ordered = self.assignment_needs_order(&place, &value);
            return Some(if is_ordered { self.ordered(tokens, place.ty()) } else { place.update(Some(op), value) });
        }
        let (left, right) = (self.value(&binary.lhs), self.value(&binary.rhs));
        self.check_operands(operator, &[&left, &right]);
        if matches!(op, BinOp::Shl | BinOp::Shr) && self.needs_order(&left, &right) {
            return Some(self.ordered(tokens, &left.ty().promoted()));
        }
        let is_mixed =
            self.is_mixed(left.ty(), right.ty()) && !op.is_comparison() && !matches!(op, BinOp::And | BinOp::Or);
        let ty = is_mixed.then(|| complex_result(left.ty(), right.ty()).unwrap_or_else(Type::unknown));
        let term = Term::binary(op, left, right);
        Some(ty.map_or(term.clone(), |ty| term.with_type(ty)))
    }

    fn conditional(&mut self, node: &ConditionalExpression) -> Term {
        let (condition, yes, no) =
            (self.value(&node.condition), self.value(&node.then_expression), self.value(&node.else_expression));
        self.check_operands(self.tokens(&node.condition).end, &[&condition]);
        let is_null =
            matches!(yes.kind(), Kind::Cast(zero) if zero.constant_value() == Some(0)) && no.ty().element().is_some();
        let ty = match () {
            () if self.is_mixed(yes.ty(), no.ty()) => Type::unknown(),
            () if is_null => no.ty().decayed(),
            () => yes.ty().common(no.ty()),
        };
        Term::new(Kind::Conditional(condition, yes, no), ty)
    }

    /// Whether the operands' common type is one that the calculus cannot work out.
    fn is_mixed(&self, left: &Type, right: &Type) -> bool {
        [left, right].iter().any(|ty| matches!(ty.kind(), TypeKind::Other(_)))
            && (!left.same_as(right) || self.may_widen(left))
            && left.element().or(right.element()).is_none()
    }

    /// Whether the calculus lacks the type, and C may compute with its values in a wider one.
    fn may_widen(&self, ty: &Type) -> bool {
        let TypeKind::Other(name) = ty.kind() else { return false };
        let is_built_in = name.split(' ').any(|word| is_unusual_float(word) || ["float", "double"].contains(&word));
        ty.is_half() || !is_built_in && self.linker.vectors.get(name).is_none_or(Option::is_none)
    }
}

/// Built-ins whose arguments are types, or are not all evaluated.
const UNEVALUATED: [&str; 4] =
    ["__builtin_types_compatible_p", "__builtin_choose_expr", "__builtin_constant_p", "__builtin_classify_type"];

/// `record.name`, also through anonymous members.
fn field(record: Term, name: &str) -> Option<Term> {
    record.ty().as_record()?.fields().iter().filter(|it| it.name.is_empty() || &*it.name == name).find_map(|member| {
        let ty = member.ty.clone().qualified(record.ty().qualifiers);
        let term = Term::new(Kind::Field(record.clone(), member.name.clone()), ty);
        if member.name.is_empty() { field(term, name) } else { Some(term) }
    })
}

fn built_in_result(stem: &str) -> Type {
    let has_prefix = |prefixes: &[&str]| prefixes.iter().any(|prefix| stem.starts_with(prefix));
    match stem {
        "inff" | "nanf" | "huge_valf" | "sqrtf" | "fabsf" | "fmaf" | "fminf" | "fmaxf" => FloatType::Float.into(),
        "inf" | "nan" | "huge_val" | "sqrt" | "fabs" | "fma" | "fmin" | "fmax" => FloatType::Double.into(),
        "expect" => Type::long(),
        "prefetch" | "unreachable" | "trap" | "free" => Type::void(),
        "assume_aligned" | "alloca" | "malloc" | "aligned_alloc" => Type::void().pointer_to(),
        _ if has_prefix(&["is", "signbit", "popcount", "clz", "ctz", "ffs", "parity"]) => Type::int(),
        _ => Type::unknown(),
    }
}
