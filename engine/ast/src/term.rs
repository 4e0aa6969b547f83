//! Terms: expressions, statements and whole files in one tree.

use crate::{Directive, Jump, Name, Span, Type, Var};
use std::{
    fmt,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnOp {
    Plus,
    Neg,
    Not,
    BitNot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum BinOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Lt,
    Le,
    Gt,
    Ge,
    Eq,
    Ne,
    And,
    Or,
    Comma,
    /// `Min`, `Max` and `FloorDiv` (by a positive number) work on `long`. Only steps make them; they print as helpers.
    Min,
    Max,
    FloorDiv,
}

impl BinOp {
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Lt | Self::Le | Self::Gt | Self::Ge | Self::Eq | Self::Ne)
    }

    /// The C operator, or the stem of the helper's name.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::Shl => "<<",
            Self::Shr => ">>",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::And => "&&",
            Self::Or => "||",
            Self::Comma => ",",
            Self::Min => "min",
            Self::Max => "max",
            Self::FloorDiv => "floor_div",
        }
    }
}

/// The clauses of `#pragma omp parallel for`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parallel {
    /// How many perfectly nested loops are shared out together; 0 and 1 both mean this loop alone.
    pub collapse: usize,
    /// What stands inside `schedule(...)`.
    pub schedule: Option<Name>,
    /// The source's own pragma asked for the threads. Any other loop starts none if it is reached in a parallel region.
    pub is_users: bool,
}

/// How steps asked for a loop to be run. It is proved to change no result, unlike a [`Directive`] of the user's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoopMode {
    pub parallel: Option<Parallel>,
    pub simd: bool,
    /// The last pass unrolls the loop in full tiles.
    pub unroll: bool,
    /// The last pass has each iteration prefetch the rows of the next.
    pub prefetch: bool,
    /// The `reduction` clauses of a parallel or simd loop.
    pub reductions: Vec<(BinOp, Var)>,
    /// The user vouched for `parallel` or `simd` with `trust=`, so the last pass does not prove it again.
    pub trusted: bool,
    /// The last pass asks for this many lanes in a `simd` loop that keeps its pragma.
    pub lanes: Option<usize>,
    /// The last pass limits a parallel loop to this many threads.
    pub team: Option<Var>,
}

/// `for (index = start; index comparison stop; index += step) body`, with exactly C's meaning.
///
/// The index is an integer. Whether the loop is a plain count (invariant bound, no wrap-around, no exit) is for the
/// resource analysis to say.
#[derive(Clone, Debug)]
pub struct Loop {
    pub index: Var,
    /// Whether the header declares the index.
    pub declares: bool,
    pub start: Term,
    /// `Lt`, `Le`, `Gt`, `Ge` or `Ne`, with the index on the left.
    pub comparison: BinOp,
    pub stop: Term,
    /// Free of side effects. Counting down is a negative constant of a signed type.
    pub step: Term,
    /// A `Seq`.
    pub body: Term,
    pub mode: LoopMode,
    /// The source's indices that the loop answers to in a sketch: its own, and those of loops fused into it.
    pub axes: Vec<Name>,
    /// How many iterations of the source's loop one iteration covers.
    pub by: u64,
}

/// Any other loop: `while`, `do`, or a `for` that is no [`Loop`]. Absent parts are empty `Seq`s.
#[derive(Clone, Debug)]
pub struct Repeat {
    /// A `Seq` whose declarations are in scope in the other parts.
    pub init: Term,
    pub condition: Term,
    pub advance: Term,
    /// A `Seq`.
    pub body: Term,
    /// False for `do`.
    pub tests_first: bool,
}

/// What kind of C an [`Opaque`] term is, where that matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Declaration,
    /// A statement with a label or a `case`.
    Labelled,
    /// A directive that is a statement, such as a barrier.
    Directive,
    /// An expression that may need parentheses.
    LooseExpression,
    Other,
}

/// A construct that the calculus lacks. It is printed from its source, so its variables cannot be replaced.
#[derive(Clone, Debug)]
pub struct Opaque {
    /// For messages: "a `switch`", "inline assembly".
    pub what: &'static str,
    pub form: Form,
    /// The variables and functions from outside that it names.
    pub mentions: Vec<Var>,
    /// The variables that it declares for the rest of the block.
    pub declares: Vec<Var>,
    /// It has no effect and reads no variable: a string, `sizeof` of a record, a local `typedef`.
    pub inert: bool,
    /// The jumps by which it may leave.
    pub jumps: Vec<Jump>,
    /// It holds a label or a `goto`, so it must not be copied and control may enter in the middle.
    pub has_labels: bool,
    /// Its C with the macros expanded, for where the source's bytes cannot be copied.
    pub text: Name,
    /// The characters of a string literal, with adjacent literals joined and escapes decoded.
    pub string: Option<Name>,
}

impl Opaque {
    /// Whether this is a declaration that may give the name to a type or an enumerator.
    pub fn may_define(&self, name: &str) -> bool {
        let has = |text: &str, word: &str| text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| it == word);
        let is_defined = || match self.text.split_once('{').zip(self.text.rsplit_once('}')) {
            // The names between the braces are fields.
            Some(((before, _), (_, after))) if !has(&self.text, "enum") => has(before, "typedef") && has(after, name),
            _ => has(&self.text, name) && (has(&self.text, "enum") || has(&self.text, "typedef")),
        };
        self.form == Form::Declaration
            && is_defined()
            && self.mentions.iter().chain(&self.declares).all(|var| var.name() != name)
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub var: Var,
    pub params: Vec<Var>,
    /// A `Seq`.
    pub body: Term,
    pub is_static: bool,
}

/// A `typedef`, or the definition of a tagged structure or union.
#[derive(Clone, Debug)]
pub struct TypeDef {
    pub name: Name,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// A literal or an enumerator.
    Int(i128),
    Float(f64),

    // Places. A place of array or function type is also a value, as in C; any other is read with `Get`.
    Var(Var),
    /// `base[index]`; the pointer or array is always first.
    Index(Term, Term),
    /// `record.name`; `p->name` is the field of a `Deref`. The field of a value is a value.
    Field(Term, Name),
    Deref(Term),

    Get(Term),
    AddressOf(Term),
    /// `place = value`, or `place op= value`.
    Set {
        place: Term,
        op: Option<BinOp>,
        value: Term,
    },
    /// `++` or `--`.
    Increment {
        place: Term,
        down: bool,
        postfix: bool,
    },
    Unary(UnOp, Term),
    Binary(BinOp, Term, Term),
    Conditional(Term, Term, Term),
    /// A conversion to the term's type.
    Cast(Term),
    Call(Term, Vec<Term>),
    /// A braced initialiser or compound literal of the term's type, as a value: its members in order, the rest zero.
    Aggregate(Vec<Term>),
    /// `sizeof` of a type that has no variable length.
    SizeOf(Type),

    /// Declares a variable for the rest of its block.
    Let(Var, Option<Term>),
    /// A block, or a file's top-level items. An expression in it is a statement.
    Seq(Vec<Term>),
    /// Both branches are `Seq`s.
    If(Term, Term, Term),
    For(Loop),
    Repeat(Repeat),
    Break,
    Continue,
    Return(Option<Term>),
    Function(Function),
    TypeDef(TypeDef),
    Opaque(Opaque),
}

/// What stands round a term in the source, and moves with it.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub marks: Vec<Name>,
    /// Comments and preprocessor lines before a statement, other than its own pragmas.
    pub before: Vec<Span>,
    /// Comments after a statement on its line; for a block, what stands after its last statement.
    pub after: Vec<Span>,
    /// The pragmas that govern a statement, outermost first. Unlike the other notes, they are a part of its meaning.
    pub directives: Vec<Directive>,
}

/// The identity of a term, which it keeps while its parts are edited. Unique within a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u64);

impl NodeId {
    pub(crate) fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

#[derive(Clone)]
struct Node {
    id: NodeId,
    kind: Kind,
    ty: Type,
    span: Option<Span>,
    verbatim: bool,
    spelling: Option<Name>,
    /// The least and greatest identity in the term, once asked for.
    id_range: OnceLock<(NodeId, NodeId)>,
    notes: Option<Arc<Notes>>,
}

#[derive(Clone)]
pub struct Term(Arc<Node>);

impl Term {
    /// A term of the given type; statements are `void`. The builders work the type out.
    pub fn new(kind: Kind, ty: Type) -> Self {
        Self(Arc::new(Node {
            id: NodeId::fresh(),
            kind,
            ty,
            span: None,
            verbatim: false,
            spelling: None,
            id_range: OnceLock::new(),
            notes: None,
        }))
    }

    pub fn id(&self) -> NodeId {
        self.0.id
    }

    /// Bounds the identities in the term. Terms made together have close ones, so a search can skip most of a file.
    pub(crate) fn id_range(&self) -> (NodeId, NodeId) {
        *self.0.id_range.get_or_init(|| {
            let parts = self.children().into_iter().map(Self::id_range);
            parts.fold((self.id(), self.id()), |(least, greatest), part| (least.min(part.0), greatest.max(part.1)))
        })
    }

    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    pub fn ty(&self) -> &Type {
        &self.0.ty
    }

    /// The C that the term came from, which later edits do not change.
    pub fn span(&self) -> Option<&Span> {
        self.0.span.as_ref()
    }

    /// Whether the bytes of the span spell exactly this term, so that printing can copy them.
    pub fn is_verbatim(&self) -> bool {
        self.0.verbatim
    }

    /// The one token that spells exactly this term: a literal, an enumerator or the name of a macro.
    pub fn spelling(&self) -> Option<&Name> {
        self.0.spelling.as_ref()
    }

    pub fn with_spelling(&self, spelling: Name) -> Self {
        self.edited(|node| node.spelling = Some(spelling))
    }

    pub fn notes(&self) -> &Notes {
        static NONE: Notes = Notes { marks: vec![], before: vec![], after: vec![], directives: vec![] };
        self.0.notes.as_deref().unwrap_or(&NONE)
    }

    /// Whether the two are one shared term.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn edited(&self, edit: impl FnOnce(&mut Node)) -> Self {
        let mut node = Node { id_range: OnceLock::new(), ..Node::clone(&self.0) };
        edit(&mut node);
        Self(Arc::new(node))
    }

    pub fn with_span(&self, span: Option<Span>, verbatim: bool) -> Self {
        self.edited(|node| (node.verbatim, node.span) = (verbatim && span.is_some(), span))
    }

    /// The same term (identity, span and notes) with other contents.
    pub fn with_kind(&self, kind: Kind) -> Self {
        self.edited(|node| (node.kind, node.verbatim, node.spelling) = (kind, false, None))
    }

    pub fn with_type(&self, ty: Type) -> Self {
        self.edited(|node| (node.ty, node.verbatim, node.spelling) = (ty, false, None))
    }

    /// Notes lie outside the term's own span, so it stays verbatim.
    pub fn with_notes(&self, edit: impl FnOnce(&mut Notes)) -> Self {
        self.edited(|node| edit(Arc::make_mut(node.notes.get_or_insert_default())))
    }

    /// This term with a new identity. Its parts keep theirs.
    pub fn with_fresh_id(&self) -> Self {
        self.edited(|node| node.id = NodeId::fresh())
    }

    /// Says that this rebuilt term is spelled as `original` is, for edits that change no name and no token.
    pub fn spelled_as(&self, original: &Self) -> Self {
        let Node { span, verbatim, spelling, .. } = Node::clone(&original.0);
        self.edited(|node| (node.span, node.verbatim, node.spelling) = (span, verbatim, spelling))
    }

    /// The term's span, or else that of its first part that has one.
    pub fn nearest_span(&self) -> Option<&Span> {
        self.span().or_else(|| self.children().into_iter().find_map(Self::nearest_span))
    }

    pub fn as_loop(&self) -> Option<&Loop> {
        if let Kind::For(header) = self.kind() { Some(header) } else { None }
    }

    /// The iterations of a `for` loop whose start, bound and step are constants.
    pub fn constant_count(&self) -> Option<i128> {
        let header = self.as_loop()?;
        let [start, stop, step] = [&header.start, &header.stop, &header.step].map(Self::constant_value);
        let (step, is_inclusive) =
            (step.filter(|step| *step != 0)?, matches!(header.comparison, BinOp::Le | BinOp::Ge));
        let distance = stop?.checked_sub(start?)? * step.signum() + i128::from(is_inclusive);
        Some((distance.max(0) + step.abs() - 1) / step.abs())
    }

    /// Whether this is a loop of any kind with no other in it.
    pub fn is_innermost_loop(&self) -> bool {
        self.loop_body().is_some_and(|body| body.descendants().all(|part| part.loop_body().is_none()))
    }

    /// Whether the value is that of a test, and so 0 or 1.
    pub fn is_truth(&self) -> bool {
        match self.kind() {
            Kind::Binary(op, ..) => op.is_comparison() || matches!(op, BinOp::And | BinOp::Or),
            other => matches!(other, Kind::Unary(UnOp::Not, _)),
        }
    }

    /// Whether the last pass has made this loop for the compiler to write out whole.
    pub fn is_unrolled(&self) -> bool {
        self.span().is_none()
            && self.as_loop().is_some_and(|header| header.mode.unroll)
            && self.constant_count().is_some()
    }

    pub fn as_function(&self) -> Option<&Function> {
        if let Kind::Function(function) = self.kind() { Some(function) } else { None }
    }

    /// The variable, if this is the place `v`.
    pub fn as_var(&self) -> Option<&Var> {
        if let Kind::Var(var) = self.kind() { Some(var) } else { None }
    }

    /// The variable, if this is a read of `v`.
    pub fn as_read(&self) -> Option<&Var> {
        if let Kind::Get(place) = self.kind() { place.as_var() } else { None }
    }

    pub fn without_casts(&self) -> &Self {
        if let Kind::Cast(operand) = self.kind() { operand.without_casts() } else { self }
    }

    /// The characters, if this is a string literal.
    pub fn string_literal(&self) -> Option<&str> {
        if let Kind::Opaque(opaque) = self.kind() { opaque.string.as_deref() } else { None }
    }

    /// The statements of a block; any other term is a block of one.
    pub fn statements(&self) -> &[Term] {
        if let Kind::Seq(items) = self.kind() { items } else { std::slice::from_ref(self) }
    }

    /// Whether the term names a cell and does not read it.
    pub fn is_place(&self) -> bool {
        match self.kind() {
            Kind::Var(_) | Kind::Index(..) | Kind::Deref(_) => true,
            Kind::Field(record, _) => record.is_place(),
            _ => false,
        }
    }

    /// The variable that a place or pointer starts from: `a` for `a[i].x`, `*(a + 1)` and `&a[i]`.
    pub fn root_var(&self) -> Option<&Var> {
        match self.kind() {
            Kind::Var(var) => Some(var),
            Kind::Index(inner, _) | Kind::Field(inner, _) | Kind::Deref(inner) => inner.root_var(),
            Kind::Get(inner) | Kind::AddressOf(inner) | Kind::Cast(inner) => inner.root_var(),
            Kind::Binary(BinOp::Add | BinOp::Sub, left, right) if self.ty().is_pointer() => {
                (if left.ty().element().is_some() { left } else { right }).root_var()
            }
            _ => None,
        }
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.kind().fmt(f)
    }
}
