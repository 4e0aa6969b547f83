//! A staged copy of a whole small buffer gains nothing, since compilers keep the buffer itself in registers. The code works on
//! the buffer again, and the loops that filled and emptied the copy go.

use super::{expand_statements, padding::buffer_cells, registers::may_fit_registers, unrolling::is_copy};
use crate::scratch_declared;
use optitrust_analysis::{Access, Condition, Region};
use optitrust_ast::{BinOp, Kind, Loop, LoopMode, NodeId, Term, Var};
use optitrust_legality::bounds;

pub fn merge(region: &Region, block: &Term) -> Term {
    let mut twins = vec![];
    for scope in block.descendants().filter(|term| matches!(term.kind(), Kind::Seq(_))) {
        let copies = scope.statements().iter().filter_map(scratch_declared).filter(|var| may_fit_registers(var));
        twins.extend(copies.filter_map(|copy| Twin::of(region, scope, copy)));
    }
    // Each was examined with the others as they are.
    let is_alone = |twin: &&Twin| twins.iter().all(|other| other.copy != twin.original && other.original != twin.copy);
    twins
        .iter()
        .filter(is_alone)
        .fold(block.clone(), |block, twin| twin.without_transfers(&block).rename(twin.copy, twin.original))
}

struct Twin<'a> {
    copy: &'a Var,
    original: &'a Var,
    /// The block that declares the copy.
    scope: NodeId,
    /// The copy's declaration, and the statements that fill and empty it.
    needless: Vec<&'a Term>,
}

/// The assignments of a statement that only copies, perhaps under a test of the sizes.
fn transfers(statement: &Term) -> Option<Vec<&Term>> {
    let is_plain = match statement.kind() {
        Kind::If(test, yes, no) if statement.span().is_none() && no.statements().is_empty() => {
            !test.has_effects() && yes.statements().iter().all(is_copy)
        }
        _ => is_copy(statement),
    };
    is_plain.then(|| statement.descendants().filter(|part| matches!(part.kind(), Kind::Set { .. })).collect())
}

impl<'a> Twin<'a> {
    fn of(region: &Region, scope: &'a Term, copy: &'a Var) -> Option<Self> {
        let users = Vec::from_iter(
            scope.statements().iter().filter(|own| own.mentions(copy) && own.declared() != [copy.clone()]),
        );
        let original = transfers(users.last()?)?.first()?.child(0).root_var()?;
        let is_alike = may_fit_registers(original) && original.ty().same_as(copy.ty()) && original != copy;
        (is_alike && [original, copy].iter().all(|var| region.variables().is_private(var))).then_some(())?;

        let access = |place: &Term| {
            region
                .accesses_in(scope.statements().iter().find(|own| own.path_to(place.id()).is_some())?)
                .iter()
                .find(|own| own.term.is(place))
        };
        let moves = |statement: &Term, from: &Var, to: &Var| {
            let is_move = |set: &&Term| {
                let Kind::Set { place, op: None, value } = set.kind() else { return false };
                let Kind::Get(source) = value.kind() else { return false };
                let paths = access(place).zip(access(source)).map(|(a, b)| (&a.location.path, &b.location.path));
                (source.root_var(), place.root_var()) == (Some(from), Some(to)) && paths.is_some_and(|(a, b)| a == b)
            };
            transfers(statement).is_some_and(|sets| sets.iter().all(is_move))
        };
        let filling = users.iter().take_while(|own| moves(own, original, copy)).count();
        let (work, emptying) =
            users[filling..].split_at(users[filling..].iter().rposition(|own| !moves(own, copy, original))? + 1);
        let from_first = scope.statements().iter().skip_while(|own| !own.is(users[0]));
        let mut between = from_first.take_while(|own| !own.is(users[users.len() - 1]));
        let is_transfer = |own: &Term| users[..filling].iter().chain(emptying).any(|other| other.is(own));
        let is_quiet = between.all(|own| {
            is_transfer(own) || !own.mentions(original) && own.first_jump_out().is_none() && !own.has_labels()
        });

        let depth = region.point(users[0]).loops.len();
        let cells = |access: &Access| buffer_cells(access, access.domain.clone(), depth);
        let of_copy = |statements: &[&'a Term]| {
            let accesses = statements.iter().flat_map(|own| region.accesses_in(own));
            Vec::from_iter(accesses.filter(|own| own.location.base.var() == Some(copy)))
        };
        let kept = Condition::any(of_copy(emptying).into_iter().filter(|own| own.is_certain).filter_map(cells));
        let is_kept = |store: &Access| cells(store).is_some_and(|own| own.implies(&kept));
        let declaration = scope.statements().iter().find(|own| scratch_declared(own) == Some(copy))?;
        (is_quiet && !emptying.is_empty() && of_copy(work).into_iter().filter(|own| own.mode.writes()).all(is_kept))
            .then(|| Self {
                copy,
                original,
                scope: scope.id(),
                needless: [&[declaration], &users[..filling], emptying].concat(),
            })
    }

    fn without_transfers(&self, term: &Term) -> Term {
        let is_needless = |own: &Term| self.needless.iter().any(|other| other.id() == own.id());
        expand_statements(term, &mut |own| match own.as_loop() {
            _ if is_needless(own) => Some(vec![]),
            Some(tiles) if tiles.body.id() == self.scope && own.directives().is_empty() => Some(vec![untiled(tiles)?]),
            _ => None,
        })
    }
}

/// One loop for a loop over tiles that holds nothing but the loop over a tile.
fn untiled(tiles: &Loop) -> Option<Term> {
    let [inner] = tiles.body.statements() else { return None };
    let (points, first) = (inner.as_loop()?, Term::read(&tiles.index));
    let Kind::Binary(BinOp::Min, end, stop) = points.stop.kind() else { return None };
    let is_counting =
        |header: &Loop| header.comparison == BinOp::Lt && header.declares && header.mode == LoopMode::default();
    let is_whole = is_counting(tiles)
        && is_counting(points)
        && points.step.constant_value() == Some(1)
        && points.index.ty().as_int().is_some_and(|int| int.signed)
        && points.start.same_as(&first)
        && end.same_as(&bounds::plus(first.clone(), tiles.step.constant_value()?))
        && stop.same_as(&tiles.stop)
        && tiles.start.constant_value() == Some(0)
        && !points.body.mentions(&tiles.index)
        && points.body.first_jump_out().is_none();
    let is_bare = inner.notes().before.is_empty() && inner.notes().after.is_empty();
    (is_whole && is_bare).then(|| inner.with_loop(|header| (header.start, header.stop) = (Term::int(0), stop.clone())))
}
