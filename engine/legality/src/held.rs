//! A value that is held at a fixed place, such as `n`, `s.size`, `p->n` or `dims[0]`, and that code may be specialised on.

use crate::{
    evaluation::{is_bit_field, sequencer},
    motion::{keep_apart, writes},
};
use optitrust_analysis::{Proof, Variables};
use optitrust_ast::{Kind, Result, Term, Var};
use optitrust_kernel::{Position, Program};

pub struct Held {
    pub read: Term,
    /// The only variable that it names.
    pub root: Var,
}

impl Held {
    /// `None` unless the term reads a variable, or goes from one through fields and constant subscripts to no bit-field.
    pub fn new(read: Term) -> Option<Self> {
        fn root(term: &Term) -> Option<&Var> {
            match term.kind() {
                Kind::Var(var) => Some(var),
                Kind::Get(inner) | Kind::Field(inner, _) | Kind::Deref(inner) => root(inner),
                Kind::Index(base, index) => index.constant_value().and(root(base)),
                _ => None,
            }
        }
        let root = root(&read).filter(|_| matches!(read.kind(), Kind::Get(_)) && !is_bit_field(&read))?.clone();
        Some(Self { read, root })
    }

    pub fn is_watched(&self) -> bool {
        self.read.descendants().any(|part| part.ty().is_watched())
    }

    pub fn is_read_by(&self, code: &Term) -> bool {
        code.descendants().any(|part| part.same_as(&self.read))
    }

    /// Whether the statement surely reads it before it does anything.
    pub fn is_read_first_by(&self, statement: &Term) -> bool {
        let parts = match statement.kind() {
            Kind::For(header) => vec![&header.start, &header.stop],
            Kind::If(test, ..) | Kind::Let(_, Some(test)) => vec![test],
            _ => vec![],
        };
        let surely_reads = |part: &&Term| {
            let reads = part.descendants().filter(|own| own.same_as(&self.read));
            let mut ways = reads.filter_map(|own| part.path_to(own.id())).map(|path| part.along(&path));
            ways.any(|way| sequencer(&Vec::from_iter(way.into_iter().cloned())).is_none())
        };
        statement.directives().is_empty()
            && !parts.iter().any(|part| part.has_effects())
            && parts.iter().any(surely_reads)
    }

    pub fn replace_in(&self, code: &Term, value: &Term) -> Term {
        code.rewrite(&mut |part| part.same_as(&self.read).then(|| value.duplicate()))
    }

    /// The locals that start with the value and keep it, as `n` does in `int n = p->n`.
    pub fn copies_in(&self, function: &Term) -> Vec<Var> {
        let variables = Variables::of(function);
        let is_wide = |var: &Var| var.ty().as_int().zip(self.read.ty().as_int()).is_some_and(|(a, b)| a.contains(b));
        let is_copy = |var: &Var, value: &Term| {
            value.same_as(&self.read)
                && is_wide(var)
                && !var.ty().is_watched()
                && variables.is_register(var)
                && !variables.writes.has_labels
                && !variables.writes.vars.contains(var)
                && function.fixed_use_of(var).is_none()
        };
        let blocks = function.descendants().filter(|part| matches!(part.kind(), Kind::Seq(_)));
        let copies = blocks.flat_map(Term::statements).filter_map(|statement| match statement.kind() {
            Kind::Let(var, Some(value)) if is_copy(var, value) && statement.directives().is_empty() => {
                Some(var.clone())
            }
            _ => None,
        });
        copies.collect()
    }
}

/// Proves that some neighbouring statements write neither the memory that holds the value, nor any on the way to it.
pub fn check_kept(program: &Program, held: &Held, statements: &[Term], proof: &mut Proof) -> Result<()> {
    let (mut trial, probe) = (program.clone(), held.read.duplicate());
    trial.insert(Position::Before(statements[0].id()), vec![probe.clone()])?;
    let region = trial.region_from(probe.id(), 1 + statements.len())?;
    keep_apart(&region, region.accesses_in(&probe), writes(region.accesses()), "take it for a constant", proof)
}
