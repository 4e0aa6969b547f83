//! The grammar of statement patterns: C's expressions, with `_`.

use super::{Pattern, lex::Class, parse::Reader};
use optitrust_ast::{BinOp, Diagnostic, Result, UnOp};

/// C's binary operators, from the loosest to the tightest.
pub(super) const LEVELS: [&[BinOp]; 10] = {
    use BinOp::*;
    [
        &[Or],
        &[And],
        &[BitOr],
        &[BitXor],
        &[BitAnd],
        &[Eq, Ne],
        &[Lt, Le, Gt, Ge],
        &[Shl, Shr],
        &[Add, Sub],
        &[Mul, Div, Rem],
    ]
};

pub(super) const PREFIXES: [(&str, UnOp); 4] =
    [("-", UnOp::Neg), ("+", UnOp::Plus), ("!", UnOp::Not), ("~", UnOp::BitNot)];

const TYPE_WORDS: [&str; 10] =
    ["const", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "void"];

fn operator(symbol: &str) -> Option<(usize, BinOp)> {
    LEVELS.iter().enumerate().find_map(|(level, ops)| Some((level, *ops.iter().find(|op| op.symbol() == symbol)?)))
}

fn step(place: Pattern, symbol: &str) -> Pattern {
    let op = if symbol == "++" { BinOp::Add } else { BinOp::Sub };
    Pattern::Set(place.into(), Some(op), Pattern::Literal("1".into()).into())
}

impl Reader {
    pub(super) fn statement(&mut self) -> Result<Pattern> {
        let first = self.peek(0).clone();
        let pattern = if self.eat("break") {
            Pattern::Break
        } else if self.eat("continue") {
            Pattern::Continue
        } else if self.eat("return") {
            Pattern::Return(if self.sees(";") { None } else { Some(self.expression()?.into()) })
        } else {
            self.skip_declared_type();
            if first.class == Class::Word && (self.peek(1).class == Class::Word || self.peek(1).text == "{") {
                return Err(Diagnostic::unusable(format!("no item of a sketch starts with `{}`", first.text))
                    .label(&first.span, "unknown word")
                    .help("the words are `for`, `parallel`, `simd`, `unroll`, `skew`, `split`, `stage`, `store`, `contains`, `either`, `if`, `while`, `then`, `at` and `function`"));
            }
            self.expression()?
        };
        if !self.sees(";") {
            return Err(self.expected("`;`").label(&first.span, "the statement starts here"));
        }
        Ok(pattern)
    }

    /// `float sum = _;` means `sum = _;`.
    fn skip_declared_type(&mut self) {
        let in_type = |ahead: &usize| self.peek(*ahead).class == Class::Word || self.peek(*ahead).text == "*";
        let length = (0..).take_while(in_type).count();
        let is_type = TYPE_WORDS.contains(&&*self.peek(0).text) || self.peek(0).text.ends_with("_t");
        if is_type && length > 1 && self.peek(length).text == "=" {
            self.position += length - 1;
        }
    }

    pub(super) fn expression(&mut self) -> Result<Pattern> {
        let nesting = self.nesting;
        self.descend()?;
        let mut pattern = self.binary(0)?;
        if self.eat("?") {
            let yes = self.expression()?;
            self.expect(":")?;
            pattern = Pattern::Conditional(pattern.into(), yes.into(), self.expression()?.into());
        } else if let Some(symbol) = self.peek(0).text.strip_suffix('=').filter(|_| self.peek(0).class == Class::Symbol)
        {
            let op = operator(symbol).map(|(_, op)| op);
            self.take();
            pattern = Pattern::Set(pattern.into(), op, self.expression()?.into());
        }
        self.nesting = nesting;
        Ok(pattern)
    }

    /// A chain of operators counts as nesting, since it makes as deep a tree.
    fn binary(&mut self, loosest: usize) -> Result<Pattern> {
        let nesting = self.nesting;
        let mut left = self.prefixed()?;
        while let Some((level, op)) = operator(&self.peek(0).text).filter(|(level, _)| *level >= loosest) {
            self.descend()?;
            self.take();
            left = Pattern::Binary(op, left.into(), self.binary(level + 1)?.into());
        }
        self.nesting = nesting;
        Ok(left)
    }

    fn prefixed(&mut self) -> Result<Pattern> {
        let symbol = self.peek(0).text.clone();
        let cast = self.cast_type();
        let unary = PREFIXES.iter().find(|(prefix, _)| *prefix == symbol);
        if cast.is_none() && unary.is_none() && !["*", "&", "++", "--"].contains(&&*symbol) {
            return self.suffixed();
        }
        self.position += cast.as_ref().map_or(1, |words| words.len() + 2);
        self.descend()?;
        let operand = self.prefixed()?;
        Ok(match (cast, unary, &*symbol) {
            (Some(words), ..) => Pattern::Cast(words.join(" ").into(), operand.into()),
            (_, Some((_, op)), _) => Pattern::Unary(*op, operand.into()),
            (.., "*") => Pattern::Deref(operand.into()),
            (.., "&") => Pattern::AddressOf(operand.into()),
            _ => step(operand, &symbol),
        })
    }

    /// The words of a cast, told from a name in parentheses by a keyword or by the operand that follows.
    fn cast_type(&self) -> Option<Vec<String>> {
        let inside = (1..).map(|ahead| self.peek(ahead));
        let words: Vec<_> = inside.take_while(|token| token.class == Class::Word || token.text == "*").collect();
        let (first, after) = (words.first().filter(|_| self.sees("("))?, self.peek(words.len() + 2));
        let before_operand =
            words.len() == 1 && (matches!(after.class, Class::Word | Class::Number) || after.text == "(");
        let is_cast = self.peek(words.len() + 1).text == ")" && (TYPE_WORDS.contains(&&*first.text) || before_operand);
        is_cast.then(|| words.iter().map(|token| token.text.clone()).collect())
    }

    fn suffixed(&mut self) -> Result<Pattern> {
        let mut pattern = self.atom()?;
        while ["[", "(", ".", "->", "++", "--"].contains(&&*self.peek(0).text) {
            self.descend()?;
            pattern = match &*self.take().text {
                "[" => {
                    let index = self.expression()?;
                    self.expect("]")?;
                    Pattern::Index(pattern.into(), index.into())
                }
                "(" => {
                    let mut arguments = vec![];
                    while !self.sees(")") && (arguments.is_empty() || self.eat(",")) {
                        arguments.push(self.expression()?);
                    }
                    self.expect(")")?;
                    Pattern::Call(pattern.into(), arguments)
                }
                "." | "->" => Pattern::Field(pattern.into(), self.name("the name of a field")?),
                symbol => step(pattern, symbol),
            };
        }
        Ok(pattern)
    }

    fn atom(&mut self) -> Result<Pattern> {
        if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            return Ok(inner);
        }
        if self.eat("_") {
            return Ok(Pattern::Any);
        }
        match self.peek(0).class {
            Class::Word => Ok(Pattern::Name(self.take().text.into())),
            Class::Number | Class::Quoted => Ok(Pattern::Literal(self.take().text.into())),
            _ if self.sees("...") => Err(self.expected("an expression").help("any expression is written `_`")),
            _ => Err(self.expected("an expression")),
        }
    }
}
