//! From the clauses in a function to a [`Contract`].

use super::{
    Clauses, Contract, Fact, Group, Resource, Right,
    annotations::{GHOST, as_annotation, assumed_text},
    syntax::{Formula, Piece, SyntaxError, parse_facts, parse_formulas},
};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Opaque, Result, Span, Term, Type, TypeKind, Var};
use std::collections::{BTreeMap, HashMap};

/// Reads C, with the file's macros, in the scope of the globals and of some variables.
pub type ParseExpression<'a> = &'a dyn Fn(&str, &[Var]) -> Result<Term>;

impl Contract {
    /// The clauses in a `Function` term; `None` if it has none.
    pub fn read(function: &Term, parse: ParseExpression) -> Result<Option<Self>> {
        let is_clause =
            |term: &Term| as_annotation(term).is_some_and(|(name, _)| name != GHOST) || assumed_text(term).is_some();
        let Some(header) = function.as_function().filter(|_| function.descendants().any(is_clause)) else {
            return Ok(None);
        };
        let TypeKind::Function(signature) = header.var.ty().kind() else { return Ok(None) };
        let result = Var::local("_Res", signature.result.unqualified());
        let mut reader = Reader {
            parse,
            visible: header.params.clone(),
            result,
            shapes: BTreeMap::new(),
            loops: HashMap::new(),
            assumed: BTreeMap::new(),
            unread: vec![],
        };
        let clauses = reader.body(&header.body, false)?;
        let Reader { result, loops, assumed, unread, .. } = reader;
        Ok(Some(Self { params: header.params.clone(), result, clauses, loops, assumed, unread }))
    }
}

struct Reader<'a> {
    parse: ParseExpression<'a>,
    visible: Vec<Var>,
    result: Var,
    /// The lengths that earlier clauses gave to flat matrices, with which `C[i][j]` may name one of their cells.
    shapes: BTreeMap<Var, Vec<Term>>,
    loops: HashMap<NodeId, Clauses>,
    assumed: BTreeMap<NodeId, Vec<Fact>>,
    unread: Vec<(Span, String)>,
}

/// A clause's string, and where the source spells it.
struct Text<'a> {
    string: &'a str,
    span: Span,
}

impl Text<'_> {
    /// The bytes of the source that spell a piece; the whole string if that came from a macro.
    fn locate(&self, piece: &Piece) -> Span {
        let (mut offsets, mut is_quoted) = (vec![], false);
        let mut bytes = self.span.bytes().iter().zip(self.span.start..);
        while let Some((byte, offset)) = bytes.next() {
            match byte {
                b'"' => is_quoted = !is_quoted,
                b'\\' if is_quoted => match bytes.next() {
                    Some((b'\r', _)) => drop(bytes.next()),
                    Some((b'\n', _)) => {}
                    _ => offsets.push(offset),
                },
                _ => offsets.extend(is_quoted.then_some(offset)),
            }
        }
        if offsets.len() != self.string.len() || offsets.is_empty() {
            return self.span.clone();
        }
        offsets.push(self.span.end - 1);
        Span::new(&self.span.file, offsets[piece.start]..offsets[piece.end.max(piece.start + 1) - 1] + 1)
    }

    fn error(&self, piece: &Piece, message: impl Into<String>) -> Diagnostic {
        Diagnostic::unusable(message).label(&self.locate(piece), "in this formula")
    }

    fn syntax_error(&self, SyntaxError { offset, message }: SyntaxError) -> Diagnostic {
        Diagnostic::unusable("cannot read this clause").label(&self.locate(&(offset..offset)), message)
    }
}

/// What the formulas around a resource, and its clause, say about it.
#[derive(Clone)]
struct Manner {
    right: Right,
    is_shared: bool,
    is_uninitialised: bool,
    groups: Vec<Group>,
}

impl Manner {
    fn resource(self, pointer: Term, lengths: Vec<Term>, span: Span) -> Resource {
        let Self { right, is_shared, is_uninitialised, groups } = self;
        Resource { right, is_shared, is_uninitialised, groups, pointer, lengths, span }
    }
}

impl Reader<'_> {
    /// Reads the body of a function or loop. Only declarations may stand before its clauses.
    fn body(&mut self, block: &Term, is_loop: bool) -> Result<Clauses> {
        let (mut clauses, scope, mut is_at_top) = (Clauses::default(), self.visible.len(), true);
        for statement in block.statements() {
            match as_annotation(statement) {
                Some((GHOST, _)) => self.ghost(statement),
                Some((name, arguments)) if is_at_top => {
                    // A clause speaks of the entry, where the body's own variables do not exist.
                    let locals = self.visible.split_off(scope);
                    self.clause(statement, name, arguments, is_loop, &mut clauses)?;
                    self.visible.extend(locals);
                }
                _ => {
                    is_at_top &= matches!(
                        statement.kind(),
                        Kind::Let(..) | Kind::TypeDef(_) | Kind::Opaque(Opaque { inert: true, .. })
                    );
                    self.code(statement)?;
                }
            }
        }
        self.visible.truncate(scope);
        Ok(clauses)
    }

    /// To assume less is always safe, so a fact that cannot be read is no error.
    fn ghost(&mut self, ghost: &Term) {
        let Some((string, span)) = assumed_text(ghost).zip(ghost.nearest_span()) else { return };
        let text = Text { string: &string, span: span.clone() };
        match self.facts(&text) {
            Ok(facts) if facts.is_empty() => self.unread.push((text.span, "it has no string".into())),
            Ok(facts) => drop(self.assumed.insert(ghost.id(), facts)),
            Err(error) => self.unread.push((text.span, error.message)),
        }
    }

    fn code(&mut self, term: &Term) -> Result<()> {
        let scope = self.visible.len();
        self.visible.extend_from_slice(term.declared());
        let body = match term.kind() {
            Kind::Let(..) | Kind::Opaque(_) => return Ok(()),
            Kind::Call(..) if super::is_ghost(term) => {
                self.ghost(term);
                return Ok(());
            }
            Kind::For(header) => Some(&header.body),
            Kind::Repeat(repeat) => {
                self.visible.extend(repeat.init.statements().iter().flat_map(Term::declared).cloned());
                Some(&repeat.body)
            }
            _ => None,
        };
        if let Some((name, _)) = as_annotation(term).filter(|(name, _)| *name != GHOST) {
            return Err(Diagnostic::unusable(format!("`{name}` is not at the top of a function or loop body"))
                .at(term, "here")
                .help("move it before the first statement of the body"));
        }
        match body {
            Some(body) => {
                let clauses = self.body(body, true)?;
                self.loops.extend((!clauses.is_empty()).then_some((term.id(), clauses)));
            }
            None => term.children().into_iter().try_for_each(|child| self.code(child))?,
        }
        self.visible.truncate(scope);
        Ok(())
    }

    fn clause(
        &mut self,
        call: &Term,
        name: &str,
        arguments: &[Term],
        is_loop: bool,
        clauses: &mut Clauses,
    ) -> Result<()> {
        let word = &name[2..];
        let is_for_loops = word.starts_with(['x', 's', 'o']);
        let is_for_functions = matches!(word, "ensures" | "admitted" | "pure");
        if if is_loop { is_for_functions } else { is_for_loops } {
            let place = if is_loop { "function" } else { "loop" };
            return Err(Diagnostic::unusable(format!("`{name}` belongs at the top of a {place} body")).at(call, "here"));
        }
        if matches!(word, "pure" | "strict" | "admitted") {
            *(if word == "admitted" { &mut clauses.is_admitted } else { &mut clauses.is_closed }) = true;
            return Ok(());
        }
        let text = arguments.first().and_then(|argument| {
            Some(Text { string: argument.string_literal()?, span: argument.span().or(call.span())?.clone() })
        });
        let text = text.ok_or_else(|| Diagnostic::unusable(format!("`{name}` takes one string")).at(call, "here"))?;
        let has_result = !is_loop && matches!(word, "ensures" | "produces") && !self.result.ty().is_void();
        let scope = self.visible.len();
        self.visible.extend(has_result.then(|| self.result.clone()));
        if matches!(word, "requires" | "ensures") {
            (if word == "requires" { &mut clauses.requires } else { &mut clauses.ensures }).extend(self.facts(&text)?);
        } else {
            let rights = [
                ("reads", Right::Reads),
                ("writes", Right::Writes),
                ("consumes", Right::Consumes),
                ("produces", Right::Produces),
            ];
            let right = rights.iter().find(|(end, _)| word.ends_with(end)).map_or(Right::Modifies, |(_, right)| *right);
            let manner = Manner { right, is_shared: word.starts_with('s'), is_uninitialised: false, groups: vec![] };
            let formulas = parse_formulas(text.string).map_err(|error| text.syntax_error(error))?;
            self.resources(&text, &formulas, &manner, &mut clauses.resources)?;
        }
        self.visible.truncate(scope);
        Ok(())
    }

    fn facts(&self, text: &Text) -> Result<Vec<Fact>> {
        let pieces = parse_facts(text.string).map_err(|error| text.syntax_error(error))?;
        pieces.iter().map(|piece| self.fact(text, piece)).collect()
    }

    fn fact(&self, text: &Text, piece: &Piece) -> Result<Fact> {
        let test = self.integer(text, piece)?;
        let order =
            |term: &Term| matches!(term.kind(), Kind::Binary(BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge, ..));
        if test.descendants().any(|part| order(part) && part.children().into_iter().any(order)) {
            return Err(text.error(piece, "comparisons do not chain in C").help("write `0 <= i && i < n`"));
        }
        Ok(Fact { test, span: text.locate(piece) })
    }

    fn resources(
        &mut self,
        text: &Text,
        formulas: &[Formula],
        manner: &Manner,
        found: &mut Vec<Resource>,
    ) -> Result<()> {
        for formula in formulas {
            let (mut manner, scope) = (manner.clone(), self.visible.len());
            let inner = match formula {
                Formula::Owns { pointer, predicate, lengths, whole } => {
                    found.push(self.resource(text, pointer, predicate, lengths, text.locate(whole), manner)?);
                    continue;
                }
                // What is only read is handed back as it was lent.
                Formula::ReadOnly(_) if manner.right == Right::Produces => continue,
                Formula::ReadOnly(inner) => {
                    manner.right = Right::Reads;
                    inner
                }
                Formula::Uninitialised(inner) => {
                    manner.is_uninitialised = true;
                    inner
                }
                Formula::Each { index, start, stop, step, body } => {
                    let step = step.as_ref().map_or(Ok(1), |piece| {
                        let step =
                            self.integer(text, piece)?.constant_value().filter(|step| (1..1 << 31).contains(step));
                        step.ok_or_else(|| text.error(piece, "the step of a range must be a positive constant"))
                    })?;
                    let (start, stop) = (self.integer(text, start)?, self.integer(text, stop)?);
                    let index = Var::local(&text.string[index.clone()], Type::long());
                    self.visible.push(index.clone());
                    manner.groups.push(Group { index, start, stop, step });
                    body
                }
            };
            self.resources(text, inner, &manner, found)?;
            self.visible.truncate(scope);
        }
        Ok(())
    }

    fn resource(
        &mut self,
        text: &Text,
        pointer: &Piece,
        predicate: &Piece,
        lengths: &[Piece],
        span: Span,
        manner: Manner,
    ) -> Result<Resource> {
        let name = &text.string[predicate.clone()];
        let shape = name.strip_prefix("Uninit").unwrap_or(name);
        let manner = Manner { is_uninitialised: manner.is_uninitialised || shape != name, ..manner };
        if shape == "MatrixTile" {
            return self.tile(text, pointer, lengths, span, manner);
        }
        // Any other name is an abstract resource, which stands for the cell at its pointer.
        let rank = match shape.strip_prefix("Matrix") {
            Some(rank @ ("1" | "2" | "3" | "4")) => rank.parse().unwrap_or_default(),
            Some("") if (1..=4).contains(&lengths.len()) => lengths.len(),
            _ if shape.to_lowercase().starts_with("matrix") || shape == "cell" => {
                return Err(text
                    .error(predicate, format!("there is no shape `{name}`"))
                    .help("use `Cell`, or `Matrix1` to `Matrix4`"));
            }
            _ => 0,
        };
        if lengths.len() != rank {
            return Err(text.error(predicate, format!("`{name}` takes {rank} lengths, not {}", lengths.len())));
        }
        let mut lengths = lengths.iter().map(|length| self.integer(text, length)).collect::<Result<Vec<_>>>()?;
        let address = self.expression(text, pointer).or_else(|error| self.flat_cell(text, pointer).ok_or(error))?;
        let Some(pointee) = address.ty().element() else {
            let spelled = &text.string[pointer.clone()];
            return Err(text
                .error(pointer, format!("`{spelled}` is not a pointer"))
                .help(format!("for the cell itself, write `&{spelled}`")));
        };
        if lengths.is_empty() {
            lengths.extend(pointee.dimensions().into_iter().flatten().cloned());
        } else if let Some(var) = address.as_read().filter(|_| manner.groups.is_empty()) {
            self.shapes.entry(var.clone()).or_insert(lengths.clone());
        }
        Ok(manner.resource(address, lengths, span))
    }

    /// `C ~> MatrixTile((bi, 32), (0, n))`: the number and the size of the tile along each dimension of a known matrix.
    fn tile(&self, text: &Text, pointer: &Piece, pairs: &[Piece], span: Span, mut manner: Manner) -> Result<Resource> {
        let mut subscripts = vec![];
        for pair in pairs {
            let inside = text.string[pair.clone()].strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            let parts = inside.and_then(|inside| parse_facts(inside).ok()).unwrap_or_default();
            let [number, size] = &parts[..] else {
                return Err(text.error(pair, "expected the number and the size of a tile, as in `(bi, 32)`"));
            };
            let read = |part: &Piece| self.integer(text, &(pair.start + 1 + part.start..pair.start + 1 + part.end));
            let (number, size, index) = (read(number)?, read(size)?, Var::local("cell", Type::long()));
            let start = Term::binary(BinOp::Mul, number, size.duplicate());
            subscripts.push(Term::read(&index));
            manner.groups.push(Group {
                index,
                stop: Term::binary(BinOp::Add, start.duplicate(), size),
                start,
                step: 1,
            });
        }
        let cell = self.cell_of(self.expression(text, pointer)?, &subscripts).ok_or_else(|| {
            text.error(pointer, format!("no earlier clause makes this a matrix of {} dimensions", pairs.len()))
        })?;
        Ok(manner.resource(cell, vec![], span))
    }

    /// `&C[i][j]`, as the papers write it for a flat `C ~> Matrix2(m, n)`.
    fn flat_cell(&self, text: &Text, piece: &Piece) -> Option<Term> {
        let (name, subscripts) = text.string[piece.clone()].strip_prefix('&')?.strip_suffix(']')?.split_once('[')?;
        let matrix = (self.parse)(name, &self.visible).ok()?;
        let subscript = |text: &str| {
            (self.parse)(text, &self.visible).ok().filter(|term| term.ty().as_int().is_some() && is_inert(term))
        };
        let subscripts: Vec<Term> = subscripts.split("][").map(subscript).collect::<Option<_>>()?;
        self.cell_of(matrix, &subscripts)
    }

    /// The address of a cell in a matrix whose lengths an earlier clause has given.
    fn cell_of(&self, matrix: Term, subscripts: &[Term]) -> Option<Term> {
        let lengths = self.shapes.get(matrix.as_read()?).filter(|lengths| lengths.len() == subscripts.len())?;
        if matrix.ty().element()?.is_array() {
            let cell = subscripts.iter().cloned().fold(matrix, Term::index);
            return (!cell.ty().is_array() && !cell.ty().is_void()).then(|| cell.address());
        }
        let rows = subscripts.iter().zip(lengths).skip(1);
        let offset = rows.fold(subscripts[0].clone(), |offset, (subscript, length)| {
            Term::binary(BinOp::Add, Term::binary(BinOp::Mul, offset, length.duplicate()), subscript.clone())
        });
        Some(matrix.index(offset).address())
    }

    fn integer(&self, text: &Text, piece: &Piece) -> Result<Term> {
        let term = self.expression(text, piece)?;
        match term.ty().as_int() {
            Some(_) => Ok(term),
            None => Err(text.error(piece, format!("`{}` is not an integer", &text.string[piece.clone()]))),
        }
    }

    fn expression(&self, text: &Text, piece: &Piece) -> Result<Term> {
        let spelled = &text.string[piece.clone()];
        let term = (self.parse)(spelled, &self.visible).map_err(|error| text.error(piece, error.message))?;
        match is_inert(&term) {
            true => Ok(term),
            false => Err(text
                .error(piece, format!("`{spelled}` is not a plain expression"))
                .help("a formula cannot assign or call; equality is `==`")),
        }
    }
}

fn is_inert(term: &Term) -> bool {
    term.descendants().all(|part| match part.kind() {
        Kind::Set { .. } | Kind::Increment { .. } | Kind::Call(..) | Kind::Seq(_) => false,
        Kind::Opaque(opaque) => opaque.inert,
        _ => true,
    })
}
