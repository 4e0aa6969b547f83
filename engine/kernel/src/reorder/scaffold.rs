//! Where each piece stands in the old code and in the new.

use super::{Piece, Reordering, Source, fault};
use crate::headers;
use optitrust_analysis::{Affine, Condition, Proof, Range, Region};
use optitrust_ast::{Kind, Loop, LoopMode, NodeId, Result, Term};
use std::collections::{HashMap, HashSet};

/// A loop of the old scaffold. Numbers count the terms of a scaffold in the order of the code.
#[derive(Clone, Copy)]
pub(super) struct OldLoop<'a> {
    pub number: usize,
    pub term: &'a Term,
    pub header: &'a Loop,
    pub range: &'a Range,
}

/// A statement directly in the old scaffold.
pub(super) struct Leaf<'a> {
    pub term: &'a Term,
    pub number: usize,
    pub loops: Vec<OldLoop<'a>>,
    /// Some piece runs it, other than as a constant.
    pub is_run: bool,
}

/// Old statements that stay together. One piece runs them, or several share their iterations.
pub(super) struct Part<'a> {
    pub statements: Vec<&'a Term>,
    pub number: usize,
    pub loops: Vec<OldLoop<'a>>,
}

/// A piece, or an empty block, in the new scaffold.
pub(super) struct Place<'a> {
    pub number: usize,
    /// The `for`, `if` and `do` statements round it, outermost first, with their numbers.
    pub around: Vec<(usize, &'a Term)>,
    /// The statements of the innermost block of the scaffold round it, if there is one.
    pub block: Option<&'a [Term]>,
    pub content: Option<Content<'a>>,
}

pub(super) struct Content<'a> {
    pub part: usize,
    /// With the constants.
    pub old: Vec<&'a Term>,
    pub new: &'a [Term],
    pub indices: &'a [Term],
}

#[derive(Default)]
pub(super) struct Layout<'a> {
    pub loops: Vec<OldLoop<'a>>,
    pub leaves: Vec<Leaf<'a>>,
    pub parts: Vec<Part<'a>>,
    pub places: Vec<Place<'a>>,
    /// The leaves that some piece computes again.
    pub constants: Vec<&'a Term>,
    numbered: usize,
}

impl Part<'_> {
    /// The values of the indices for which the old code runs the statements.
    pub fn domain(&self) -> Condition {
        Condition::all(self.loops.iter().map(|outer| outer.range.iterations()))
    }

    /// When the old code runs them: of two instances, the one whose list is less comes first.
    pub fn time(&self) -> Vec<Affine> {
        let time = |outer: &OldLoop| [constant(outer.number), time_in(outer.range)];
        self.loops.iter().flat_map(time).chain([constant(self.number)]).collect()
    }
}

pub(super) fn constant(number: usize) -> Affine {
    (number as i128).into()
}

pub(super) fn time_in(range: &Range) -> Affine {
    Affine::symbol(range.index.clone()) * range.step.signum()
}

impl<'a> Layout<'a> {
    pub fn read(source: &'a Source, region: &'a Region, new: &'a Reordering, proof: &mut Proof) -> Result<Self> {
        let mut layout = Self::default();
        let pieces = new.pieces.iter().filter(|piece| !piece.old.is_empty());
        let starts = pieces.filter_map(|piece| Some((piece.new.first()?.id(), piece))).collect();
        let mut found = vec![];
        layout.read_new(&new.code, false, &[], &starts, &mut found)?;

        let wanted = found.iter().flat_map(|(_, piece, _)| &piece.old).map(Term::id).collect();
        let is_straight = layout.places.iter().all(Place::is_straight);
        let mut range_of = |term| match region.level(term).map(|level| &level.range) {
            // A jump out of straight code skips the rest, as it did in the loop.
            Some(Ok(range)) if is_straight && region.premises().is_empty() => Ok(range),
            _ => region.range(term, proof),
        };
        for statement in source.statements() {
            layout.read_old(statement, &[], &wanted, &mut range_of)?;
        }
        layout.match_pieces(found)?;
        layout.places.iter().try_for_each(|place| layout.require_vouched_modes(place))?;
        Ok(layout)
    }

    pub fn contents(&self) -> impl Iterator<Item = (&Place<'a>, &Content<'a>)> {
        self.places.iter().filter_map(|place| Some((place, place.content.as_ref()?)))
    }

    fn next_number(&mut self) -> usize {
        self.numbered += 1;
        self.numbered
    }

    fn read_new(
        &mut self,
        statements: &'a [Term],
        is_block: bool,
        around: &[(usize, &'a Term)],
        starts: &HashMap<NodeId, &'a Piece>,
        found: &mut Vec<(usize, &'a Piece, &'a [Term])>,
    ) -> Result<()> {
        let place =
            |number| Place { number, around: around.to_vec(), block: is_block.then_some(statements), content: None };
        if statements.is_empty() {
            self.places.push(place(self.numbered + 1));
        }
        let mut rest = statements;
        while let Some(term) = rest.first() {
            let number = self.next_number();
            if let Some(&piece) = starts.get(&term.id()) {
                let (own, later) =
                    rest.split_at_checked(piece.old.len()).ok_or_else(|| fault("a piece is cut short"))?;
                found.push((self.places.len(), piece, own));
                self.places.push(place(number));
                rest = later;
                continue;
            }
            let body = match term.kind() {
                Kind::For(_) => Some(&headers::plain_header(term)?.body),
                _ if !term.directives().is_empty() => return Err(changes_pragma(term)),
                Kind::Seq(_) => None,
                Kind::If(_, yes, no) if no.statements().is_empty() => Some(yes),
                Kind::Repeat(once)
                    if !once.tests_first
                        && once.condition.constant_value() == Some(0)
                        && [&once.init, &once.advance].iter().all(|part| part.statements().is_empty()) =>
                {
                    Some(&once.body)
                }
                _ => return Err(fault("a statement is new").at(term, "this one")),
            };
            match body {
                Some(body) => {
                    let around = [around, &[(number, term)]].concat();
                    self.read_new(std::slice::from_ref(body), true, &around, starts, found)?;
                }
                None => self.read_new(term.statements(), true, around, starts, found)?,
            }
            rest = &rest[1..];
        }
        Ok(())
    }

    fn read_old(
        &mut self,
        term: &'a Term,
        loops: &[OldLoop<'a>],
        wanted: &HashSet<NodeId>,
        range_of: &mut dyn FnMut(&'a Term) -> Result<&'a Range>,
    ) -> Result<()> {
        let number = self.next_number();
        let is_wanted = |term: &Term| wanted.contains(&term.id());
        let is_scaffold = || !is_wanted(term) && (loops.is_empty() || term.descendants().any(is_wanted));
        let Some(header) = term.as_loop().filter(|_| is_scaffold()) else {
            self.leaves.push(Leaf { term, number, loops: loops.to_vec(), is_run: false });
            return Ok(());
        };
        headers::plain_header(term)?;
        let own = OldLoop { number, term, header, range: range_of(term)? };
        self.loops.push(own);
        let statements = match is_wanted(&header.body) {
            true => std::slice::from_ref(&header.body),
            false if header.body.directives().is_empty() => header.body.statements(),
            false => return Err(changes_pragma(&header.body)),
        };
        let loops = [loops, &[own]].concat();
        statements.iter().try_for_each(|statement| self.read_old(statement, &loops, wanted, range_of))
    }

    /// Groups the leaves into parts, as the pieces take them.
    fn match_pieces(&mut self, found: Vec<(usize, &'a Piece, &'a [Term])>) -> Result<()> {
        let positions: HashMap<NodeId, usize> = self.leaves.iter().map(|leaf| leaf.term.id()).zip(0..).collect();
        let mut groups: Vec<Vec<usize>> = vec![];
        for (place, piece, new) in found {
            let all: Option<Vec<usize>> = piece.old.iter().map(|old| positions.get(&old.id()).copied()).collect();
            let all = all.filter(|all| all.is_sorted_by(|a, b| a < b));
            let all = all.ok_or_else(|| fault("a piece does not name old statements in their order"))?;
            let (constants, own): (Vec<usize>, Vec<usize>) =
                all.iter().partition(|leaf| piece.constants.contains(&self.leaves[**leaf].term.id()));
            let numbers = |leaf: &usize| Vec::from_iter(self.leaves[*leaf].loops.iter().map(|outer| outer.number));
            let loops = own.last().filter(|last| all.last() == Some(last)).map(numbers);
            let is_nested = |loops: &Vec<usize>| {
                loops.len() == piece.indices.len()
                    && own.iter().all(|leaf| numbers(leaf) == *loops)
                    && constants.iter().map(numbers).all(|outer| !outer.is_empty() && loops.starts_with(&outer))
            };
            loops.filter(is_nested).ok_or_else(|| fault("the statements of a piece are in different loops"))?;
            self.constants.extend(constants.iter().map(|leaf| self.leaves[*leaf].term));
            let part = groups.iter().position(|group| *group == own).unwrap_or(groups.len());
            if part == groups.len() {
                groups.push(own);
            }
            let old = all.iter().map(|leaf| self.leaves[*leaf].term).collect();
            self.places[place].content = Some(Content { part, old, new, indices: &piece.indices });
        }

        // A declaration that does nothing has no place in the order, so other parts may stand between it and its own.
        let mut spans = vec![];
        for group in groups {
            for leaf in &group {
                let leaf = &mut self.leaves[*leaf];
                if std::mem::replace(&mut leaf.is_run, true) {
                    return Err(fault("a statement would run twice").at(leaf.term, "this one"));
                }
            }
            let leaves = Vec::from_iter(group.iter().map(|leaf| &self.leaves[*leaf]));
            let last = leaves[leaves.len() - 1];
            let number = leaves.iter().find(|leaf| !is_bare_declaration(leaf.term)).unwrap_or(&last).number;
            spans.push((number, last.number));
            let statements = leaves.iter().map(|leaf| leaf.term).collect();
            self.parts.push(Part { statements, number, loops: last.loops.clone() });
        }
        spans.sort();
        match spans.is_sorted_by(|a, b| a.1 < b.0) {
            true => Ok(()),
            false => Err(fault("the statements of two pieces are interleaved")),
        }
    }

    /// The last pass proves `parallel` and `simd` again, unless the user has vouched for that loop.
    fn require_vouched_modes(&self, place: &Place) -> Result<()> {
        let Some(content) = &place.content else { return Ok(()) };
        let loops = &self.parts[content.part].loops;
        for header in place.around.iter().filter_map(|(_, term)| term.as_loop()) {
            let LoopMode { parallel, simd, reductions, trusted, .. } = &header.mode;
            let is_vouched_by = |(old, value): (&OldLoop, &Term)| {
                let vouched = &old.header.mode;
                (loops.len() == 1 || value.mentions(&header.index))
                    && (vouched.trusted && vouched.reductions == *reductions)
                    && (parallel.is_none() || vouched.parallel == *parallel)
                    && (!simd || vouched.simd)
            };
            if *trusted && (parallel.is_some() || *simd) && !loops.iter().zip(content.indices).any(is_vouched_by) {
                return Err(fault(format!("nobody has vouched for the loop over `{}`", header.index)));
            }
        }
        Ok(())
    }
}

impl Place<'_> {
    /// Whether it runs exactly once, unless a jump skips it.
    pub fn is_straight(&self) -> bool {
        self.around.iter().all(|(_, term)| matches!(term.kind(), Kind::Repeat(_)))
    }
}

/// A declaration that computes nothing.
fn is_bare_declaration(term: &Term) -> bool {
    matches!(term.kind(), Kind::Let(var, None) if var.ty().lengths().iter().all(|it| it.constant_value().is_some()))
}

fn changes_pragma(term: &Term) -> optitrust_ast::Diagnostic {
    optitrust_ast::Diagnostic::refused("the step would change what a pragma governs")
        .at(term, "the pragma stands before this")
        .help("put braces round the pragma and its statement")
}
