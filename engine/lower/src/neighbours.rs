//! A question about one nest of a long function need not pay for all the others.

use optitrust_analysis::Variables;
use optitrust_ast::{Kind, Storage, Term};

/// A shorter block is analysed whole.
const FEW_LOOPS: usize = 3;

/// For each statement of a block, what the analysis can learn from it, if it is a loop that changes only memory.
pub struct Neighbours<'a> {
    block: &'a Term,
    loops: Vec<Option<Variables>>,
}

impl<'a> Neighbours<'a> {
    pub fn in_block(block: &'a Term) -> Option<Self> {
        let count = block.statements().iter().filter(|statement| statement.as_loop().is_some()).count();
        let summary = |statement: &Term| {
            let variables = statement.as_loop().map(|_| Variables::of(statement))?;
            let is_kept = |var| !variables.writes.vars.contains(var) && !variables.addressed().contains(var);
            let free = statement.free_vars();
            let is_closed = free
                .iter()
                .filter(|var| var.ty().as_float().is_none() && var.storage() != Storage::Function)
                .all(is_kept);
            (is_closed && !variables.writes.has_labels && statement.first_jump_out().is_none()).then_some(variables)
        };
        (matches!(block.kind(), Kind::Seq(_)) && count > FEW_LOOPS)
            .then(|| Self { block, loops: block.statements().iter().map(summary).collect() })
    }

    /// The function without those loops that can change no integer which the statement at `position` cannot.
    pub fn function_for(&self, function: &Term, position: usize) -> Term {
        let (Some(own), Some(path)) = (&self.loops[position], function.path_to(self.block.id())) else {
            return function.clone();
        };
        let adds_nothing = |other: &Variables| {
            other.writes.has_calls <= own.writes.has_calls
                && other.writes.types.iter().all(|ty| own.writes.types.iter().any(|known| known.same_as(ty)))
        };
        let statements = self.block.statements().iter().zip(&self.loops).enumerate();
        let kept = statements.filter(|(at, (_, other))| *at == position || !other.as_ref().is_some_and(adds_nothing));
        function.replace_at(&path, self.block.with_statements(kept.map(|(_, own)| own.0.clone()).collect()))
    }
}
