//! Sketches: outlines of the code that the user wants, in the names of the source.

mod lex;
mod matching;
mod parse;
mod parse_pattern;
mod print;
#[cfg(test)]
mod tests;

pub use matching::{Fit, Names};

use optitrust_ast::{BinOp, Name, Span, UnOp};

/// A sketch that is made by a program has no spans; parse its printed form to give it some.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub function: Option<(Name, Span)>,
    /// `when worthwhile`: calls with too little work run the original code.
    pub spares_small_calls: bool,
    /// `when win == 2`: calls with other values do too.
    pub values: Vec<(Name, i64)>,
    /// The parts between `then`s.
    pub guides: Vec<Guide>,
}

#[derive(Clone, Debug, Default)]
pub struct Guide {
    /// The text of the target after `at`.
    pub at: Option<Span>,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub form: Form,
    /// The item without its blocks.
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub enum Form {
    For(For),
    Stage {
        var: Name,
        /// Only the uses whose subscripts depend on all these indices get the copy.
        along: Vec<Name>,
        copy: Option<Name>,
    },
    Store {
        var: Name,
        array: Name,
    },
    /// What to do with the stages of a pipeline that fill these temporaries.
    Stages(Verb, Vec<Name>),
    Statement(Pattern),
    /// Without `else`, the branch must have none.
    If {
        condition: Pattern,
        yes: Vec<Item>,
        no: Vec<Item>,
    },
    While {
        condition: Pattern,
        body: Vec<Item>,
    },
    /// A guide of its own, which names a step.
    Rewriting(Rewriting),
    /// `...`
    Open,
    Contains(Vec<Item>),
    Either(Vec<Vec<Item>>),
}

#[derive(Clone, Debug)]
pub enum Rewriting {
    /// The loops get their normal form.
    Normalize,
    /// Each loop loses the first and last iterations in which a test of its index goes the other way.
    Borders,
    /// The tests that do not change in a nest leave it.
    Unswitch,
    /// Each field of these arrays of structures gets an array of its own.
    Planes(Vec<Name>),
}

impl From<Rewriting> for Item {
    fn from(rewriting: Rewriting) -> Self {
        Form::Rewriting(rewriting).into()
    }
}

#[derive(Clone, Debug)]
pub enum Verb {
    /// Each read computes its cell again.
    Inline,
    /// The box sum goes by columns, which are a new stage of this name.
    Separate(Name),
    /// The cells are kept for one iteration of the loop around.
    Store,
    /// The stages run here, fused, in these loops.
    Compute(Vec<Item>),
}

#[derive(Clone, Debug)]
pub struct For {
    /// `None` for `_`.
    pub index: Option<Name>,
    pub by: By,
    pub words: Words,
    pub body: Vec<Item>,
}

/// The words before `for`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Words {
    pub parallel: bool,
    pub simd: bool,
    pub unroll: bool,
    pub skew: bool,
    pub split: bool,
    pub trapezoid: bool,
    pub prefetch: bool,
}

/// How many iterations a loop takes at a time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum By {
    /// 1 for a loop without `by`.
    Size(u64),
    OneOf(Vec<u64>),
    Any,
}

/// An expression or simple statement with holes.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    /// `_`
    Any,
    /// A variable, any cell of an array, a macro or an enumerator.
    Name(Name),
    /// A number or a string, as spelled.
    Literal(Name),
    Index(Box<Pattern>, Box<Pattern>),
    /// Both `.` and `->`.
    Field(Box<Pattern>, Name),
    Deref(Box<Pattern>),
    AddressOf(Box<Pattern>),
    Unary(UnOp, Box<Pattern>),
    Binary(BinOp, Box<Pattern>, Box<Pattern>),
    Conditional(Box<Pattern>, Box<Pattern>, Box<Pattern>),
    /// The type is not compared.
    Cast(Name, Box<Pattern>),
    Call(Box<Pattern>, Vec<Pattern>),
    /// `x++` is `x += 1`.
    Set(Box<Pattern>, Option<BinOp>, Box<Pattern>),
    Return(Option<Box<Pattern>>),
    Break,
    Continue,
}

impl From<Form> for Item {
    fn from(form: Form) -> Self {
        Self { form, span: None }
    }
}

impl From<For> for Item {
    fn from(header: For) -> Self {
        Form::For(header).into()
    }
}

impl For {
    /// A loop with no words and no `by`.
    pub fn over(index: Option<Name>, body: Vec<Item>) -> Self {
        Self { index, by: By::Size(1), words: Words::default(), body }
    }

    pub fn by(self, size: u64) -> Self {
        Self { by: By::Size(size), ..self }
    }

    pub fn with(self, words: Words) -> Self {
        Self { words, ..self }
    }
}

impl Words {
    pub const NONE: Self = Self {
        parallel: false,
        simd: false,
        unroll: false,
        skew: false,
        split: false,
        trapezoid: false,
        prefetch: false,
    };
    pub const PARALLEL: Self = Self { parallel: true, ..Self::NONE };
    pub const SIMD: Self = Self { simd: true, ..Self::NONE };
    pub const UNROLL: Self = Self { unroll: true, ..Self::NONE };
    pub const SKEW: Self = Self { skew: true, ..Self::NONE };
}

impl Item {
    pub fn blocks(&self) -> Vec<&[Item]> {
        match &self.form {
            Form::For(For { body, .. }) | Form::Contains(body) | Form::While { body, .. } => vec![body],
            Form::If { yes, no, .. } => vec![yes, no],
            Form::Either(branches) => branches.iter().map(Vec::as_slice).collect(),
            Form::Stages(Verb::Compute(body), _) => vec![body],
            Form::Stage { .. }
            | Form::Store { .. }
            | Form::Stages(..)
            | Form::Statement(_)
            | Form::Rewriting(_)
            | Form::Open => vec![],
        }
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Vec<Item>> {
        match &mut self.form {
            Form::For(For { body, .. }) | Form::Contains(body) | Form::While { body, .. } => vec![body],
            Form::If { yes, no, .. } => vec![yes, no],
            Form::Either(branches) => branches.iter_mut().collect(),
            Form::Stages(Verb::Compute(body), _) => vec![body],
            Form::Stage { .. }
            | Form::Store { .. }
            | Form::Stages(..)
            | Form::Statement(_)
            | Form::Rewriting(_)
            | Form::Open => vec![],
        }
    }

    pub fn as_for(&self) -> Option<&For> {
        if let Form::For(header) = &self.form { Some(header) } else { None }
    }

    pub fn as_statement(&self) -> Option<&Pattern> {
        if let Form::Statement(pattern) = &self.form { Some(pattern) } else { None }
    }
}

/// The items and all that they hold, in the order of the text.
pub fn all_items(items: &[Item]) -> impl Iterator<Item = &Item> {
    let mut pending: Vec<&Item> = items.iter().rev().collect();
    std::iter::from_fn(move || {
        let item = pending.pop()?;
        pending.extend(item.blocks().into_iter().flatten().rev());
        Some(item)
    })
}
