//! The code that a guide works on, as numbered statements and the loops round them.

mod align;
mod oracle;
mod order;

pub use align::{alignments, unaligned};
pub use oracle::{Dependences, distance, tile_around};
pub use order::{orders, rectangles_first};

use crate::sketch::{Form, Item, Names, all_items};
use optitrust_ast::{Kind, Loop, Name, NodeId, Term, Var};
use optitrust_legality::nests::depth;
use std::collections::BTreeSet;

pub struct Model {
    /// In the source's order.
    pub statements: Vec<Statement>,
    pub loops: Vec<Term>,
    /// The statements that are in no branch.
    pub top: Vec<usize>,
    pub names: Names,
    /// The statements of the scope that hold something which the guide could mean.
    pub relevant: Vec<NodeId>,
}

/// Anything but a `for` loop or a block; also a whole nest that the guide does not mention.
pub struct Statement {
    pub term: Term,
    /// The scope's block, or the nearest branch or `while` body round the statement.
    pub region: NodeId,
    /// The loops between the region and the statement, outermost first.
    pub loops: Vec<usize>,
    /// A sketch need not mention it.
    pub is_silent: bool,
    /// The indices along which it runs the iterations that a `split` has left over.
    pub left_along: Vec<Name>,
    /// The statements of each branch of an `if`, or of the body of a `while`.
    pub branches: Vec<Vec<usize>>,
}

/// The statements to model, and what the guide may say of them.
pub struct Outline<'a> {
    pub function: &'a Term,
    pub block: NodeId,
    pub statements: &'a [Term],
    pub items: &'a [Item],
    pub names: &'a Names,
    pub declarations: &'a Declarations,
    pub leftovers: &'a [(NodeId, Name)],
}

/// Where the source declares variables. Steps turn some of these declarations into assignments.
pub struct Declarations(BTreeSet<(usize, usize)>);

impl Declarations {
    pub fn of(source: &Term) -> Self {
        let places = |is_wanted: fn(&Kind) -> bool| -> BTreeSet<_> {
            let spans = source.descendants().filter(|term| is_wanted(term.kind())).filter_map(Term::span);
            spans.map(|span| (span.start, span.end)).collect()
        };
        // All the statements of a macro have one span.
        Self(
            &places(|kind| matches!(kind, Kind::Let(_, Some(_))))
                - &places(|kind| matches!(kind, Kind::Set { .. } | Kind::Call(..))),
        )
    }
}

impl Model {
    pub fn new(outline: &Outline) -> Self {
        let model =
            Self { statements: vec![], loops: vec![], top: vec![], names: outline.names.clone(), relevant: vec![] };
        let mut builder = Builder { outline, model, changing: changing_variables(outline.function) };
        let mut top = vec![];
        for term in outline.statements {
            let is_relevant = outline.mentions_part_of(term);
            builder.model.relevant.extend(is_relevant.then(|| term.id()));
            if term.as_loop().is_some() && !is_relevant {
                top.push(builder.statement(term, outline.block, &[]));
            } else {
                builder.walk(term, outline.block, &mut vec![], &mut top);
            }
        }
        Self { top, ..builder.model }
    }

    /// The statements that are in no branch, but with those of its branches for an `if` round whole nests.
    pub fn with_branches_opened(&self) -> Vec<usize> {
        fn opened(model: &Model, number: usize) -> Vec<usize> {
            let Statement { term, loops, branches, .. } = &model.statements[number];
            match matches!(term.kind(), Kind::If(..)) && loops.is_empty() && depth(term) > 0 {
                true => branches.iter().flatten().flat_map(|&inner| opened(model, inner)).collect(),
                false => vec![number],
            }
        }
        self.top.iter().flat_map(|&number| opened(self, number)).collect()
    }

    pub fn header(&self, source: usize) -> &Loop {
        self.loops[source].as_loop().expect("only loops are listed")
    }

    pub fn answers_to(&self, source: usize, index: &str) -> bool {
        answers_to(self.header(source), index)
    }

    /// The name by which a sketch knows the loop.
    pub fn index_name(&self, source: usize) -> &str {
        let header = self.header(source);
        header.axes.first().unwrap_or(header.index.source_name())
    }

    /// The loop over tiles that an earlier step made of the statement's loop `source`, if any.
    pub fn tile_loop_of(&self, statement: usize, source: usize) -> Option<usize> {
        let outer = self.statements[statement].loops.iter().copied().take_while(|&outer| outer != source);
        let covers = |&outer: &usize| {
            self.header(outer).by > self.header(source).by && self.answers_to(outer, self.index_name(source))
        };
        outer.filter(covers).last()
    }
}

pub fn answers_to(header: &Loop, index: &str) -> bool {
    header.axes.iter().any(|axis| &**axis == index) || header.index.name() == index
}

impl Outline<'_> {
    fn mentions_part_of(&self, term: &Term) -> bool {
        all_items(self.items).any(|item| term.descendants().any(|part| is_mention(item, part, self.names)))
    }

    fn is_silent(&self, term: &Term) -> bool {
        let calls = |term: &Term, functions: &[&str]| callee(term).is_some_and(|var| functions.contains(&var.name()));
        match term.kind() {
            Kind::Let(..) | Kind::TypeDef(_) => true,
            Kind::Opaque(opaque) => opaque.inert || !opaque.declares.is_empty(),
            Kind::For(Loop { body, .. }) => self.is_silent(body),
            Kind::Seq(statements) => statements.iter().all(|statement| self.is_silent(statement)),
            Kind::If(_, yes, no) => term.span().is_none() && self.is_silent(yes) && self.is_silent(no),
            Kind::Set { value, .. }
                if value.descendants().any(|part| calls(part, &["malloc", "calloc", "aligned_alloc"])) =>
            {
                true
            }
            _ => {
                calls(term, &["free"])
                    || term.span().is_none_or(|span| self.declarations.0.contains(&(span.start, span.end)))
            }
        }
    }
}

/// Whether the item itself could stand for this very term.
pub fn is_mention(item: &Item, term: &Term, names: &Names) -> bool {
    match (&item.form, term.kind()) {
        (Form::For(wanted), Kind::For(header)) => wanted.index.as_ref().is_none_or(|index| answers_to(header, index)),
        (Form::Statement(pattern), _) => pattern.fit(term, names).is_some(),
        (Form::If { condition, .. }, Kind::If(actual, ..)) => condition.matches(actual, names),
        (Form::While { condition, .. }, Kind::Repeat(repeat)) => condition.matches(&repeat.condition, names),
        _ => false,
    }
}

pub fn callee(term: &Term) -> Option<&Var> {
    if let Kind::Call(callee, _) = term.kind() { callee.as_var() } else { None }
}

fn changing_variables(function: &Term) -> BTreeSet<Var> {
    let changed = |term: &Term| match term.kind() {
        Kind::Set { place, .. } | Kind::Increment { place, .. } | Kind::AddressOf(place) => {
            let is_through_pointer =
                place.as_var().is_none() && place.root_var().is_some_and(|var| var.ty().is_pointer());
            place.root_var().filter(|_| !is_through_pointer).cloned().into_iter().collect()
        }
        Kind::Opaque(opaque) => opaque.mentions.clone(),
        _ => vec![],
    };
    function.descendants().flat_map(changed).collect()
}

struct Builder<'a> {
    outline: &'a Outline<'a>,
    model: Model,
    changing: BTreeSet<Var>,
}

impl Builder<'_> {
    fn walk(&mut self, term: &Term, region: NodeId, loops: &mut Vec<usize>, found: &mut Vec<usize>) {
        match term.kind() {
            Kind::Seq(statements) => statements.iter().for_each(|inner| self.walk(inner, region, loops, found)),
            // The test that a fusion of different ranges has put round a body.
            Kind::If(_, yes, no) if term.span().is_none() && no.statements().is_empty() => {
                self.walk(yes, region, loops, found)
            }
            Kind::For(header) if !self.floats(&header.body) => {
                loops.push(self.model.loops.len());
                self.model.loops.push(term.clone());
                self.walk(&header.body, region, loops, found);
                loops.pop();
            }
            _ if self.floats(term) => {}
            _ => found.push(self.statement(term, region, loops)),
        }
    }

    fn statement(&mut self, term: &Term, region: NodeId, loops: &[usize]) -> usize {
        let (number, is_silent) = (self.model.statements.len(), self.outline.is_silent(term));
        self.model.statements.push(Statement {
            term: term.clone(),
            region,
            loops: loops.to_vec(),
            is_silent,
            left_along: self
                .outline
                .leftovers
                .iter()
                .filter(|own| own.0 == term.id())
                .map(|own| own.1.clone())
                .collect(),
            branches: vec![],
        });
        let blocks = match term.kind() {
            Kind::If(_, yes, no) => vec![yes, no],
            Kind::Repeat(repeat) => vec![&repeat.body],
            _ => vec![],
        };
        for block in blocks {
            let mut found = vec![];
            self.walk(block, block.id(), &mut vec![], &mut found);
            self.model.statements[number].branches.push(found);
        }
        number
    }

    /// Whether the term has no place of its own in the order: steps put it, or a copy, wherever it is needed.
    fn floats(&self, term: &Term) -> bool {
        let is_stable = |part: &Term| match part.kind() {
            Kind::Get(place) => place.as_var().is_some_and(|var| !self.changing.contains(var)),
            Kind::Call(..) | Kind::Set { .. } | Kind::Increment { .. } | Kind::Opaque(_) => false,
            _ => true,
        };
        match term.kind() {
            Kind::Seq(statements) => statements.iter().all(|statement| self.floats(statement)),
            Kind::Let(_, None) | Kind::TypeDef(_) => true,
            Kind::Let(var, Some(value)) => {
                let is_named = all_items(self.outline.items).any(|item| is_mention(item, term, self.outline.names));
                !self.changing.contains(var) && !var.ty().is_array() && value.descendants().all(is_stable) && !is_named
            }
            Kind::Opaque(opaque) => opaque.inert,
            _ => false,
        }
    }
}

/// A statement pattern of a guide with the statement that it most likely means.
pub struct Mention<'a> {
    pub statement: usize,
    /// The `for` items round the pattern, outermost first.
    pub loops: Vec<&'a Item>,
}

impl Mention<'_> {
    pub fn is_in_split_loop(&self) -> bool {
        self.loops.iter().any(|item| item.as_for().is_some_and(|header| header.words.split))
    }
}

impl Model {
    /// Reads the patterns in order. Each takes a free statement that fits it best, has most of its loops, and comes
    /// soonest after the one before.
    pub fn mentions<'a>(&self, items: &'a [Item]) -> Vec<Mention<'a>> {
        let mut mentions = vec![];
        self.read(items, &mut vec![], &mut mentions);
        mentions
    }

    fn read<'a>(&self, items: &'a [Item], loops: &mut Vec<&'a Item>, mentions: &mut Vec<Mention<'a>>) {
        for item in items {
            let previous = mentions.last().map(|mention| mention.statement);
            let is_free = |number: &usize| mentions.iter().all(|mention| mention.statement != *number);
            let rank = |&number: &usize| {
                let statement = &self.statements[number];
                let fit = item.as_statement().and_then(|pattern| pattern.fit(&statement.term, &self.names));
                let has = |outer: &&&Item| {
                    statement.loops.iter().any(|&source| is_mention(outer, &self.loops[source], &self.names))
                };
                let is_split = loops.iter().any(|item| item.as_for().is_some_and(|header| header.words.split));
                let is_meant = !is_split || statement.left_along.is_empty();
                (fit, loops.iter().filter(has).count(), is_meant, previous < Some(number), std::cmp::Reverse(number))
            };
            let mentioned = (0..self.statements.len())
                .filter(|&number| is_mention(item, &self.statements[number].term, &self.names));
            if let Some(statement) = mentioned.filter(is_free).max_by_key(rank) {
                mentions.push(Mention { statement, loops: loops.clone() });
            }
            let depth = loops.len();
            loops.extend(item.as_for().map(|_| item));
            item.blocks().into_iter().for_each(|block| self.read(block, loops, mentions));
            loops.truncate(depth);
        }
    }
}
