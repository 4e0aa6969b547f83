//! The text of expressions in rules and chains: C's operators, with conversions written as calls, `long(a)`.

use super::expr::{Expr, Op, Ty};
use optitrust_ast::BinOp::{self, *};

/// The operators, from the loosest to the tightest. A symbol comes before those that it starts with.
const LEVELS: [&[BinOp]; 8] =
    [&[BitOr], &[BitXor], &[BitAnd], &[Eq, Ne], &[Le, Ge, Lt, Gt], &[Shl, Shr], &[Add, Sub], &[Mul, Div, Rem]];
const FUNCTIONS: [BinOp; 3] = [Min, Max, FloorDiv];
/// A number of another type ends with the type's name.
const SUFFIXES: [(&str, Ty); 4] = [("ul", Ty::ULONG), ("u", Ty::UINT), ("l", Ty::LONG), ("f", Ty::Float)];
const MAX_NESTING: usize = 100;
const MAX_OPERANDS: usize = 2000;

/// An expression before its types are known.
#[derive(Clone, Debug)]
pub enum Syntax {
    Name(String),
    Number(String),
    Unary(Op, Box<Syntax>),
    Binary(BinOp, Box<Syntax>, Box<Syntax>),
    Call(String, Vec<Syntax>),
}

struct Parser<'a> {
    rest: &'a str,
    operands: usize,
}

/// Expressions separated by commas.
pub fn parse_list(text: &str) -> Result<Vec<Syntax>, String> {
    let mut parser = Parser { rest: text, operands: 0 };
    let list = parser.list(0)?;
    if parser.rest.trim().is_empty() { Ok(list) } else { Err(parser.expected("an operator")) }
}

pub fn parse(text: &str) -> Result<Syntax, String> {
    let [only] = <[Syntax; 1]>::try_from(parse_list(text)?).map_err(|_| "expected one expression")?;
    Ok(only)
}

impl Parser<'_> {
    fn eat(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.trim().chars().take(20).collect::<String>() {
            next if next.is_empty() => format!("expected {what} at the end"),
            next => format!("expected {what} before `{next}`"),
        }
    }

    fn list(&mut self, nesting: usize) -> Result<Vec<Syntax>, String> {
        let mut items = vec![self.binary(0, nesting)?];
        while self.eat(",") {
            items.push(self.binary(0, nesting)?);
        }
        Ok(items)
    }

    fn binary(&mut self, loosest: usize, nesting: usize) -> Result<Syntax, String> {
        let mut left = self.operand(nesting)?;
        loop {
            let operators = LEVELS.iter().enumerate().rev().flat_map(|(at, ops)| ops.iter().map(move |op| (at, *op)));
            let next = operators.clone().find(|(_, op)| self.rest.trim_start().starts_with(op.symbol()));
            let Some((level, op)) = next.filter(|(level, _)| *level >= loosest) else { return Ok(left) };
            self.eat(op.symbol());
            left = Syntax::Binary(op, left.into(), self.binary(level + 1, nesting)?.into());
        }
    }

    fn operand(&mut self, nesting: usize) -> Result<Syntax, String> {
        self.operands += 1;
        if nesting > MAX_NESTING || self.operands > MAX_OPERANDS {
            return Err(format!("an expression has at most {MAX_OPERANDS} operands, nested {MAX_NESTING} deep"));
        }
        let is_number = |text: &str| text.starts_with(|first: char| first.is_ascii_digit() || first == '.');
        self.rest = self.rest.trim_start();
        if is_number(self.rest.strip_prefix('-').unwrap_or(self.rest)) {
            return Ok(Syntax::Number(self.word(true)));
        }
        for (symbol, op) in [("-", Op::Neg), ("!", Op::Not), ("~", Op::BitNot)] {
            if self.eat(symbol) {
                return Ok(Syntax::Unary(op, self.operand(nesting + 1)?.into()));
            }
        }
        let name = self.word(false);
        let syntax = match (name.is_empty(), self.eat("(")) {
            (true, false) => return Err(self.expected("an operand")),
            (false, false) => return Ok(Syntax::Name(name)),
            (true, true) => self.binary(0, nesting + 1)?,
            (false, true) => Syntax::Call(name, self.list(nesting + 1)?),
        };
        if self.eat(")") { Ok(syntax) } else { Err(self.expected("`)`")) }
    }

    fn word(&mut self, is_number: bool) -> String {
        let mut previous = 'e';
        let mut belongs = |next: char| {
            let is_sign = matches!(next, '-' | '+') && std::mem::replace(&mut previous, next) == 'e';
            previous = next.to_ascii_lowercase();
            next.is_alphanumeric() || next == '_' || (is_number && (next == '.' || is_sign))
        };
        let (word, rest) = self.rest.split_at(self.rest.find(|next| !belongs(next)).unwrap_or(self.rest.len()));
        self.rest = rest;
        word.to_owned()
    }
}

/// Gives names their meaning, from the name and the type that its context suggests.
pub trait Names {
    fn value(&mut self, name: &str, suggested: Ty) -> Result<Expr, String>;

    /// For a conversion, its type and the type suggested for its operand.
    fn conversion(&self, name: &str) -> Option<(Ty, Ty)>;

    /// Whether a number without a suffix takes its type from the context, as in rules, or from its spelling, as in C.
    fn infers_numbers(&self) -> bool;
}

impl Syntax {
    pub fn typed(&self, context: Ty, names: &mut dyn Names) -> Result<Expr, String> {
        match self {
            Self::Name(name) => names.value(name, context),
            Self::Number(text) => number(text, Some(context).filter(|_| names.infers_numbers())),
            Self::Unary(op, operand) => {
                let operand = operand.typed(context, names)?;
                checked(op.clone(), if *op == Op::Not { Ty::INT } else { operand.ty() }, vec![operand])
            }
            Self::Binary(op, left, right) => {
                let left = left.typed(context, names)?;
                let right = right.typed(if matches!(op, Shl | Shr) { Ty::INT } else { left.ty() }, names)?;
                checked(Op::Binary(*op), if op.is_comparison() { Ty::INT } else { left.ty() }, vec![left, right])
            }
            Self::Call(name, arguments) => {
                let conversion = names.conversion(name);
                let inner = conversion.map_or(context, |(_, operand)| operand);
                let args = arguments.iter().map(|argument| argument.typed(inner, names));
                let args = args.collect::<Result<Vec<_>, _>>()?;
                match (conversion, FUNCTIONS.iter().find(|op| op.symbol() == name)) {
                    (Some((ty, _)), _) => checked(Op::Cast, ty, args),
                    (_, Some(op)) => checked(Op::Binary(*op), args[0].ty(), args),
                    _ if name == "log2i" => checked(Op::Log2, Ty::INT, args),
                    _ => checked(Op::Call(name.as_str().into()), args[0].ty(), args),
                }
            }
        }
    }
}

fn checked(op: Op, ty: Ty, args: Vec<Expr>) -> Result<Expr, String> {
    let is_promoted = |expr: &Expr| !matches!(expr.ty(), Ty::Int { bits: ..32, .. });
    let is_integer = |expr: &Expr| !expr.ty().is_float();
    let is_valid = match (&op, &args[..]) {
        (Op::Cast, [a]) => ty.is_float() || is_integer(a),
        _ if !args.iter().all(is_promoted) => false,
        (Op::Neg | Op::Not, [_]) => true,
        (Op::BitNot | Op::Log2, [a]) => is_integer(a),
        (Op::Binary(Shl | Shr), [a, b]) => is_integer(a) && b.ty() == Ty::INT,
        (Op::Binary(Add | Sub | Mul | Div | Lt | Le | Gt | Ge | Eq | Ne), [a, b]) => a.ty() == b.ty(),
        (Op::Binary(FloorDiv), [a, b]) => a.ty() == b.ty() && ty.is_signed(),
        (Op::Binary(_), [a, b]) => a.ty() == b.ty() && is_integer(a),
        (Op::Call(_), _) => ty.is_float() && args.iter().all(|arg| arg.ty() == ty),
        _ => false,
    };
    let types: Vec<&str> = args.iter().map(|arg| arg.ty().name()).collect();
    let complaint = format!("`{}` cannot be applied to ({})", operator_name(&op, ty), types.join(", "));
    if is_valid { Ok(Expr::new(op, ty, args)) } else { Err(complaint) }
}

fn number(text: &str, context: Option<Ty>) -> Result<Expr, String> {
    let lower = text.to_ascii_lowercase();
    let (digits, suffix) = lower.split_at(lower.trim_end_matches(char::is_alphabetic).len());
    let ty = match SUFFIXES.iter().find(|entry| entry.0 == suffix).map(|entry| entry.1).or(Ty::named(suffix)) {
        None if !suffix.is_empty() => return Err(format!("`{text}` is not a decimal number")),
        named => named.or(context),
    };
    match (ty, digits.parse::<i128>(), digits.parse::<f64>()) {
        (None | Some(Ty::Int { .. }), Ok(value), _) if value.unsigned_abs() < 1 << 100 => {
            Ok(Expr::int(value, ty.unwrap_or(Ty::INT)))
        }
        (None | Some(Ty::Float | Ty::Double), _, Ok(value)) if value.is_finite() => {
            Ok(Expr::real(value, ty.unwrap_or(Ty::Double)))
        }
        _ => Err(format!("`{text}` is not a decimal number of type {}", ty.map_or("int or double", Ty::name))),
    }
}

fn operator_name(op: &Op, ty: Ty) -> &str {
    match op {
        Op::Neg => "-",
        Op::Not => "!",
        Op::BitNot => "~",
        Op::Binary(op) => op.symbol(),
        Op::Call(name) => name,
        Op::Log2 => "log2i",
        _ => ty.name(),
    }
}

fn level(expr: &Expr) -> usize {
    LEVELS.iter().position(|ops| matches!(expr.op(), Op::Binary(op) if ops.contains(op))).unwrap_or(LEVELS.len())
}

/// Text that parses back to `expr`, given the names of its atoms.
pub fn print(expr: &Expr, names: &[String]) -> String {
    let inner = |arg: &Expr, is_loose: bool| match print(arg, names) {
        text if is_loose => format!("({text})"),
        text => text,
    };
    let (ty, operator) = (expr.ty(), operator_name(expr.op(), expr.ty()));
    let suffix = match SUFFIXES.iter().find(|entry| entry.1 == ty) {
        Some((suffix, _)) => suffix,
        None if ty == Ty::INT || ty == Ty::Double => "",
        None => ty.name(),
    };
    match (expr.op(), expr.args()) {
        (Op::Int(value), _) => format!("{value}{suffix}"),
        (Op::Float(bits), _) => format!("{:?}{suffix}", f64::from_bits(*bits)),
        (Op::Atom(id), _) => names[*id].clone(),
        (Op::Neg | Op::Not | Op::BitNot, [a]) => format!("{operator}{}", inner(a, !matches!(a.op(), Op::Atom(_)))),
        (_, [a, b]) if level(expr) < LEVELS.len() => {
            format!("{} {operator} {}", inner(a, level(a) < level(expr)), inner(b, level(b) <= level(expr)))
        }
        (_, args) => format!("{operator}({})", args.iter().map(|arg| inner(arg, false)).collect::<Vec<_>>().join(", ")),
    }
}
