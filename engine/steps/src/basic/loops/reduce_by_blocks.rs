use crate::{Call, Example, Param, Session, Step, basic::prepare_loop};
use optitrust_analysis::{Extremum, Variables, Writes, largest};
use optitrust_ast::{BinOp, Diagnostic, Kind, Loop, NodeId, Result, Term, Type, Var};
use optitrust_kernel::{
    Program,
    copying::{check_copyable, copy},
    reorder::with_index,
};
use optitrust_legality::{
    concurrency::refuse_directives,
    count::Count,
    motion::{in_long, tidied},
};
use std::collections::BTreeSet;

/// Long enough to hide the folding of the lanes, and short enough to be searched in scalars.
const BLOCK: i128 = 128;
/// A shorter loop runs as it is written.
pub const SHORTEST: i128 = 3 * BLOCK;

pub const STEP: Step = Step {
    name: "Reduce.by_blocks",
    params: &[Param::TARGET],
    summary: "Finds a minimum or maximum, also with its position, in two passes. The first computes the extreme of each \
        block of 128 iterations, which can run in vectors. The second runs the original loop on the block that wins, so \
        ties, signed zeros and NaNs come out as before.",
    condition: "The loop counts up by one. Its body declares values, and ends with `if (x > m) { m = x; at = i; }` or its \
        kin. That sets local variables, to values that depend on none of them. Nothing else has an effect.",
    example: Example {
        c: "\
int kernel(int n, const float *a) {
  float best = -1;
  int at = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > best) {
      best = a[i];
      at = i;
    }
  return at;
}
",
        script: r#"Reduce.by_blocks([cFor("i")])
Omp.simd([cFor("bi"), cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, |session, id| by_blocks(session, id).map(drop)),
};

/// A loop that only looks for its best iteration.
pub struct Search<'a> {
    declarations: &'a [Term],
    pub best: &'a Var,
    pub extremum: Extremum<'a>,
    /// All that a better iteration sets.
    pub results: BTreeSet<Var>,
}

impl<'a> Search<'a> {
    pub fn of(term: &'a Term) -> Option<Self> {
        let (last, declarations) = term.as_loop()?.body.statements().split_last()?;
        let assignment = |statement: &'a Term| match statement.kind() {
            Kind::Set { place, op: None, value } => Some((place.as_var()?, value)),
            _ => None,
        };
        let (best, extremum) = match last.kind() {
            Kind::If(test, yes, no) if no.statements().is_empty() => {
                let all = yes.statements().iter().map(assignment).collect::<Option<Vec<_>>>()?;
                let is_once = |var: &Var| all.iter().filter(|own| own.0 == var).count() == 1;
                all.iter().find_map(|&(var, value)| {
                    Extremum::tested(test, var)
                        .filter(|own| own.candidate.same_as(value) && is_once(var))
                        .map(|own| (var, own))
                })?
            }
            _ => assignment(last).and_then(|(var, value)| Some((var, Extremum::selected(value, var)?)))?,
        };
        let is_number = !best.ty().is_half() && matches!(best.ty().size(), Some(4 | 8)) && best.ty().is_arithmetic();
        let is_plain =
            declarations.iter().all(|own| matches!(own.kind(), Kind::Let(var, Some(_)) if var.is_automatic()));
        (is_number && is_plain).then(|| Self { declarations, best, extremum, results: Writes::of([last]).vars })
    }

    /// Proves that the best iteration alone decides the results, and that the others can run twice or not at all.
    fn check(&self, program: &Program, body: &Term, variables: &Variables) -> Result<()> {
        let stored =
            body.statements().last().filter(|last| matches!(last.kind(), Kind::If(..))).map(|last| last.child(1));
        let values = stored.iter().flat_map(|block| block.statements()).map(|own| own.child(1));
        for value in values.chain(self.declarations).chain([self.extremum.candidate]) {
            if !program.is_pure(value) || !value.free_vars().is_disjoint(&self.results) {
                return Err(Diagnostic::refused("an iteration has another effect, or depends on the best so far")
                    .at(value, "here"));
            }
        }
        refuse_directives(body)?;
        match self.results.iter().find(|var| !variables.is_register(var)) {
            Some(var) => {
                Err(Diagnostic::refused(format!("other code may see `{var}` while the loop runs")).at(body, "set here"))
            }
            None => Ok(()),
        }
    }

    /// A value that no finite candidate is worse than.
    fn worst(&self) -> Term {
        let (ty, is_max) = (self.best.ty().unqualified(), self.extremum.op == BinOp::Max);
        match ty.as_int() {
            // The least signed number has no literal.
            Some(int) if is_max && int.signed => {
                Term::binary(BinOp::Sub, Term::new(Kind::Int(-int.max()), ty), Term::int(1))
            }
            Some(int) => Term::new(Kind::Int(if is_max { 0 } else { int.max() }), ty),
            None => Term::new(Kind::Float(if is_max { -largest(self.best) } else { largest(self.best) }), ty),
        }
    }

    fn beats(&self, candidate: Term, other: &Var, takes_ties: bool) -> Term {
        let ops = if self.extremum.op == BinOp::Max { [BinOp::Gt, BinOp::Ge] } else { [BinOp::Lt, BinOp::Le] };
        Term::binary(ops[usize::from(takes_ties)], candidate, Term::read(other))
    }

    /// One iteration of the first pass. Adding zero leaves no -0.0, so the order of the iterations cannot show.
    fn first_pass(&self, peak: &Var) -> Term {
        let value = self.extremum.candidate.clone();
        let value = if peak.ty().as_int().is_some() { value } else { Term::binary(BinOp::Add, value, Term::int(0)) };
        let better = Term::conditional(self.beats(value.duplicate(), peak, false), value.duplicate(), Term::read(peak));
        let mut statements = vec![Term::var(peak).set(better)];
        for declaration in self.declarations.iter().rev() {
            if statements.iter().any(|later| later.mentions(&declaration.declared()[0])) {
                statements.insert(0, declaration.clone());
            }
        }
        Term::seq(statements)
    }
}

/// The target becomes a block. Returns the loop of the first pass over one block.
pub fn by_blocks(session: &mut Session, id: NodeId) -> Result<NodeId> {
    prepare_loop(session, id)?;
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let (count, region) = Count::of(edit, id)?;
        let (term, index) = (&count.term, &count.header.index);
        let search = Search::of(term).filter(|_| count.step() == 1 && count.header.mode == Default::default());
        let search = search.ok_or_else(|| {
            Diagnostic::refused("the loop does not count up by one, and end by keeping a minimum or maximum")
                .at(term, "this loop")
        })?;
        edit.prove(|edit| search.check(edit, &count.header.body, region.variables()))?;
        check_copyable(&count.header.body)?;
        edit.because("the last iteration that is better than all before it lies in the block that wins");

        let (ty, long) = (search.best.ty().unqualified(), Type::long());
        let local = |stem: &str, ty: &Type| Var::local(&edit.fresh_name(stem, id), ty.clone());
        let [from, to, block] =
            [format!("{index}_from"), format!("{index}_to"), format!("b{index}")].map(|stem| local(&stem, &long));
        let [top, peak] = ["so_far", "in_block"].map(|stem| local(&format!("{}_{stem}", search.best), &ty));
        let (start, end) = (|| count.start.duplicate(), || count.end.duplicate());
        // The last block overlaps the one before it, so that all have one length.
        let first = local(&format!("{index}_first"), &long.constant());
        let last = in_long(BinOp::Sub, end(), Term::int(BLOCK));
        let block_end = || in_long(BinOp::Add, Term::read(&first), Term::int(BLOCK));
        let over = |first: Term, beyond: Term, body: &Term| {
            let is_int = index.ty().same_as(&Type::int());
            let own = index.derive(index.name(), if is_int { Type::int() } else { long.clone() }, index.storage());
            let body = copy(&with_index(body, index, &Term::read(&own))).statements().to_vec();
            Term::from(Loop::counting(&own, first, beyond, body))
        };
        let set = |var: &Var, value: Term| Term::var(var).set(value);
        let scan = over(Term::read(&first), block_end(), &search.first_pass(&peak));
        let wins = search.beats(Term::read(&peak), &top, search.extremum.takes_ties);
        let note = vec![set(&top, Term::read(&peak)), set(&from, Term::read(&first)), set(&to, block_end())];
        let each = vec![
            Term::declare(&first, Some(Term::binary(BinOp::Min, Term::read(&block), last))),
            Term::declare(&peak, Some(search.worst())),
            scan.clone(),
            Term::branch(wins, note, vec![]),
        ];
        let blocks = Loop { step: Term::int(BLOCK), ..Loop::counting(&block, start(), end(), each) };
        let mut pass = vec![Term::declare(&top, Some(Term::read(search.best))), set(&to, start()), blocks.into()];
        // A block of NaNs and infinities only seems to reach the worst finite value.
        let is_in_doubt = Term::binary(BinOp::Eq, Term::read(&top), search.worst());
        pass.extend(
            ty.as_float().map(|_| Term::branch(is_in_doubt, vec![set(&from, start()), set(&to, end())], vec![])),
        );
        let is_long = Term::binary(BinOp::Ge, in_long(BinOp::Sub, end(), start()), Term::int(SHORTEST));
        let all = vec![
            Term::declare(&from, Some(start())),
            Term::declare(&to, Some(end())),
            Term::branch(is_long, pass, vec![]),
            over(Term::read(&from), Term::read(&to), &count.header.body),
        ];
        let all = tidied(edit, id, all)?;
        edit.replace(id, term.with_kind(Kind::Seq(all)))?;
        Ok(scan.id())
    })
}
