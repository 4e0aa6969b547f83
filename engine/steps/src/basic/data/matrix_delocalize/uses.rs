//! The accumulations into one variable, and the proof that they can be kept apart from it for a while.

use super::{
    extrema::{self, Extremum},
    fields::{self, Member},
};
use crate::{
    Value,
    layout::{buffer::declaration_of, escape},
};
use optitrust_analysis::{Access, Accumulation, Base, Condition, Proof, Variables};
use optitrust_ast::{BinOp, Diagnostic, IntType, Kind, NodeId, Result, Storage, Term, Type, TypeKind, UnOp, Var};
use optitrust_kernel::{Program, copying::refuse_labels};
use std::ops::Range;

/// How the copies start, and how they are put together.
pub enum Monoid {
    Operator(BinOp),
    Functions { clear: Var, merge: Var },
}

pub struct Uses {
    pub var: Var,
    pub block: Term,
    /// The statements in the block.
    pub range: Range<usize>,
    /// How many subscripts lead to a cell.
    pub rank: usize,
    /// The part of each cell that gets copies, and its type.
    pub member: Member,
    pub cell: Type,
    pub monoid: Monoid,
    /// Each accumulation, or address of a structure, with its cell.
    pub found: Vec<(Term, Term)>,
}

impl Uses {
    /// The variable that `name` means for the statements `id`.
    pub fn variable(program: &Program, id: NodeId, name: &str) -> Result<Var> {
        let (block, range) = program.statements_at(id)?;
        let first = block.statements().get(range.start).map_or(id, Term::id);
        program.variable_at(name, first).or_else(|_| program.variable_at(name, id))
    }

    pub fn find(program: &Program, id: NodeId, name: &str, member: &Member, ops: &Value) -> Result<Self> {
        let ((block, range), var) = (program.statements_at(id)?, Self::variable(program, id, name)?);
        let users = || range.clone().filter(|at| block.statements()[*at].mentions(&var));
        let code = Term::seq(block.statements()[range.clone()].to_vec());
        let Some((first, last)) = users().next().zip(users().next_back()).filter(|_| code.free_vars().contains(&var))
        else {
            return Err(Diagnostic::refused(format!("the code uses no variable `{name}` that is declared outside it"))
                .at(&code, "the target"));
        };
        let rank = fields::rank(&var);
        let first_cell = (0..rank).fold(Term::var(&var), |array, _| array.index(Term::int(0)));
        let cell = fields::within(first_cell, member).ty().clone();
        if cell.is_watched() || var.storage() == Storage::ThreadLocal {
            return Err(
                Diagnostic::refused(format!("`{var}` is `volatile`, atomic or thread-local")).at(&code, "used here")
            );
        }
        let asked = asked(program, ops, &cell, block.statements()[first].id())?;
        let mut uses = Self {
            var,
            block,
            range: first..last + 1,
            rank,
            member: member.clone(),
            cell,
            monoid: Monoid::Operator(BinOp::Add),
            found: vec![],
        };
        let (code, mut monoid) = (Term::seq(uses.statements().to_vec()), asked);
        refuse_labels(&code)?;
        if let Some(exit) = code.first_jump_out() {
            return Err(
                Diagnostic::refused("the code may leave before the copies are combined").at(exit, "it leaves here")
            );
        }
        uses.collect(&code, &code, &mut monoid)?;
        uses.monoid = monoid.unwrap_or(Monoid::Operator(BinOp::Add));
        Ok(uses)
    }

    pub fn statements(&self) -> &[Term] {
        &self.block.statements()[self.range.clone()]
    }

    pub fn subscripts(&self, place: &Term) -> Option<Vec<Term>> {
        fields::locate(place, &self.var).filter(|(_, member)| *member == self.member).map(|(subscripts, _)| subscripts)
    }

    fn collect(&mut self, term: &Term, user: &Term, monoid: &mut Option<Monoid>) -> Result<()> {
        let has_functions = matches!(monoid, Some(Monoid::Functions { .. }));
        let not_accumulated = |term: &Term| {
            let refusal = Diagnostic::refused(format!("the code does more than accumulate into `{}`", self.var));
            refusal.at(term, "this uses a cell in another way").help(match (has_functions, self.cell.as_record()) {
                (true, _) => "only pass the addresses of cells to functions",
                (false, Some(_)) => "for structures, give `ops=(\"clear\", \"merge\")`",
                (false, None) => "each use must be a statement such as `a[e] += v`, with one of + - * & | ^, or keep a minimum or maximum",
            })
        };
        let mut require = |op: BinOp| match monoid.get_or_insert(Monoid::Operator(op)) {
            Monoid::Operator(known) if *known == op => Ok(()),
            _ => Err(not_accumulated(term).context(format!("`{}` is not the one operation", op.symbol()))),
        };
        let is_statement = matches!(user.kind(), Kind::Seq(_));
        let operands = match term.kind() {
            _ if let Some(Extremum { op, place, candidate }) = Extremum::of(term).filter(|_| is_statement)
                && let Some(subscripts) = self.subscripts(&place) =>
            {
                if place.ty().size().is_none_or(|bytes| bytes > 8) || term.descendants().any(Term::is_concurrent) {
                    return Err(not_accumulated(term));
                }
                require(op)?;
                self.found.push((term.clone(), place));
                [subscripts, vec![candidate]].concat()
            }
            Kind::AddressOf(place) if has_functions && let Some(subscripts) = self.subscripts(place) => {
                self.found.push((term.clone(), place.clone()));
                subscripts
            }
            Kind::Set { place, .. } | Kind::Increment { place, .. }
                if let Some(subscripts) = self.subscripts(place) =>
            {
                let (op, value) = self.compound(term).filter(|_| is_statement).ok_or_else(|| not_accumulated(term))?;
                require(if op == BinOp::Sub { BinOp::Add } else { op })?;
                self.found.push((term.clone(), place.clone()));
                [subscripts, vec![value]].concat()
            }
            _ if self.subscripts(term).is_some() => return Err(not_accumulated(term)),
            // Another number in the cell has nothing to do with this one.
            Kind::Field(..)
                if let Some((subscripts, _)) = fields::locate(term, &self.var)
                    && !self.member.is_empty()
                    && term.ty().is_arithmetic()
                    && !matches!(user.kind(), Kind::AddressOf(_)) =>
            {
                subscripts
            }
            Kind::Opaque(opaque) if opaque.mentions.contains(&self.var) => return Err(escape(self.var.name(), term)),
            Kind::Var(var) if *var == self.var => return Err(escape(var.name(), user)),
            Kind::For(header) if header.mode.reductions.iter().any(|(_, var)| *var == self.var) => {
                return Err(Diagnostic::refused(format!("a loop has its own copies of `{}` already", self.var))
                    .at(term, "this one")
                    .help("make the loop parallel after this step"));
            }
            _ if term.named().contains(&self.var) => return Err(not_accumulated(term)),
            _ => term.children().into_iter().cloned().collect(),
        };
        let user = if term.is_place() || matches!(term.kind(), Kind::Get(_)) { user } else { term };
        operands.iter().try_for_each(|operand| self.collect(operand, user, monoid))
    }

    /// The statement as `cell op= value`, if it is an accumulation.
    fn compound(&self, statement: &Term) -> Option<(BinOp, Term)> {
        let (place, op, value) = match statement.kind() {
            Kind::Increment { place, down, .. } => {
                (place, Some(if *down { BinOp::Sub } else { BinOp::Add }), Term::int(1))
            }
            Kind::Set { place, op, value } => (place, *op, value.clone()),
            _ => return None,
        };
        let accumulation = Accumulation::of(place, op, &value)?;
        let (None, [read]) = (op, &accumulation.reads[..]) else { return op.map(|op| (op, value)) };
        let is_own = |part: &Term| matches!(part.kind(), Kind::Get(own) if own.is(read));
        let mut chain = &value;
        while let Kind::Cast(inner) = chain.kind() {
            chain = inner;
        }
        match chain.kind() {
            Kind::Binary(op, own, rest) if is_own(own) => Some((*op, rest.clone())),
            Kind::Binary(op, rest, own) if is_own(own) => Some((*op, rest.clone())),
            _ if chain.descendants().any(|part| matches!(part.kind(), Kind::Cast(_)) && part.mentions(&self.var)) => {
                None
            }
            _ => {
                let neutral = identity(accumulation.op).cast(&self.widened(chain.ty()));
                Some((accumulation.op, chain.rewrite(&mut |part| is_own(part).then(|| neutral.clone()))))
            }
        }
    }

    /// Integers are summed without sign, which is exact and cannot overflow.
    fn widened(&self, ty: &Type) -> Type {
        match ty.as_int().map(|int| int.bits) {
            Some(..=32) => IntType::UNSIGNED.into(),
            Some(64) => IntType::UNSIGNED_LONG.into(),
            Some(_) => IntType { signed: false, name: "unsigned __int128", ..IntType::INT128 }.into(),
            None => ty.unqualified(),
        }
    }

    pub fn copy_type(&self) -> Type {
        match self.monoid {
            Monoid::Operator(BinOp::Min | BinOp::Max) | Monoid::Functions { .. } => self.cell.unqualified(),
            Monoid::Operator(_) => self.widened(&self.cell),
        }
    }

    pub fn identity(&self) -> Term {
        match self.monoid {
            Monoid::Operator(BinOp::BitAnd) => identity(BinOp::BitAnd).cast(&self.copy_type()),
            Monoid::Operator(op @ (BinOp::Min | BinOp::Max)) => extrema::identity(op, &self.copy_type()),
            Monoid::Operator(op) => identity(op),
            Monoid::Functions { .. } => Term::int(0),
        }
    }

    /// The statements, with `copy(subscripts)` for each cell. `names` are free for new variables.
    pub fn rewritten(&self, copy: &dyn Fn(Vec<Term>) -> Term, names: &[String; 2]) -> Vec<Term> {
        let ty = self.copy_type();
        let mut replace = |term: &Term| {
            let (_, old) = self.found.iter().find(|(user, _)| user.is(term))?;
            let place = copy(self.subscripts(old)?);
            if matches!(self.monoid, Monoid::Operator(BinOp::Min | BinOp::Max)) {
                return Some(
                    Extremum::of(term)?.applied_to(place, names).with_notes(|notes| *notes = term.notes().clone()),
                );
            }
            let kind = match term.kind() {
                Kind::AddressOf(_) => return Some(term.with_kind(Kind::AddressOf(place))),
                &Kind::Increment { down, postfix, .. } => Kind::Increment { place, down, postfix },
                _ => {
                    let (op, value) = self.compound(term)?;
                    let is_wider = value.ty().as_int().zip(ty.as_int()).is_some_and(|(own, cell)| own.bits > cell.bits);
                    Kind::Set { place, op: Some(op), value: if is_wider { value.cast(&ty) } else { value } }
                }
            };
            Some(term.with_kind(kind).with_type(ty.clone()))
        };
        self.statements().iter().map(|statement| statement.rewrite(&mut replace)).collect()
    }

    pub fn is_own(&self, access: &Access) -> bool {
        let is_pointer_itself = self.var.ty().is_pointer() && access.term.as_var() == Some(&self.var);
        access.term.is_place() && !is_pointer_itself && self.subscripts(&access.term).is_some()
    }

    pub fn prove(&self, program: &Program, proof: &mut Proof) -> Result<()> {
        let (var, user) = (&self.var, &self.found[0].0);
        if let Monoid::Functions { merge, .. } = &self.monoid {
            return Err(Diagnostic::refused(format!("`{merge}` is not proved to give what the code put into `{var}`"))
                .at(user, "used here")
                .help("give `trust=` with the reason why the order does not matter"));
        }
        if self.cell.as_int().is_none() && !program.options().relaxed {
            let what = if matches!(self.monoid, Monoid::Operator(BinOp::Min | BinOp::Max)) {
                "choice of a zero or a NaN"
            } else {
                "rounding"
            };
            return Err(Diagnostic::refused(format!(
                "`{var}` is a floating-point reduction whose {what} depends on the order"
            ))
            .at(user, "updated here")
            .help("`--fp relaxed` allows a reduction to be reordered"));
        }
        if program.is_shared_by_threads(self.statements()[0].id(), var)?
            && let Some(part) = self.statements().iter().find_map(|statement| program.first_synchronisation(statement))
        {
            return Err(Diagnostic::refused(format!(
                "threads share `{var}`, and would add their copies to it at once"
            ))
            .at(part, "this may be what keeps their updates apart")
            .help("target the whole parallel region"));
        }
        if self.is_unshared(program)? {
            return Ok(());
        }
        let region = program.region_from(self.statements()[0].id(), self.range.len())?;
        let (own, others): (Vec<&Access>, Vec<&Access>) =
            region.accesses().iter().partition(|access| self.is_own(access));
        let is_fixed = |access: &&&Access| match &access.location.base {
            Base::Pointer { value, .. } => value.depth() == 0 && value.has_term(),
            _ => true,
        };
        if let Some(access) = own.iter().find(|access| !is_fixed(access)) {
            return Err(Diagnostic::refused(format!("the pointer `{var}` may change while the code runs"))
                .at(&access.term, "used here"));
        }
        let found = region.forbid(own, others, 0, &|_| Condition::TRUE, proof);
        found.map_err(|found| found.refusal(&format!("keep the updates of `{var}` in copies meanwhile")))?;
        Ok(())
    }

    /// Whether the variable is the function's own, and no pointer to it exists before the statements end.
    fn is_unshared(&self, program: &Program) -> Result<bool> {
        let (var, last) = (&self.var, self.block.statements()[self.range.end - 1].id());
        let function = program.function_around(last)?;
        let Some(declaration) = declaration_of(program, var).filter(|_| var.is_automatic()) else { return Ok(false) };
        let (block, start) = program.block_around(declaration)?;
        let Some(path) = block.path_to(last).filter(|_| refuse_labels(&function).is_ok()) else { return Ok(false) };
        let is_looping = matches!(program.parent(block.id())?.kind(), Kind::Repeat(repeat) if !repeat.body.is(&block));
        let so_far = Variables::of(&Term::seq(block.statements()[start..=path.0[0]].to_vec()));
        let is_allocated = so_far.is_allocated(var) && so_far.is_uncopied(var);
        Ok(!is_looping && so_far.is_private(var) && (!var.ty().is_pointer() || is_allocated))
    }
}

fn identity(op: BinOp) -> Term {
    match op {
        BinOp::Mul => Term::int(1),
        BinOp::BitAnd => Term::unary(UnOp::Neg, Term::int(1)),
        _ => Term::int(0),
    }
}

/// What `ops` asks for: two functions of the file, or an operator, perhaps with its neutral value.
fn asked(program: &Program, ops: &Value, cell: &Type, at: NodeId) -> Result<Option<Monoid>> {
    let words: Vec<String> = match ops {
        Value::None => return Ok(None),
        Value::List(items) => items.iter().map(|item| item.to_string().trim_matches('"').to_owned()).collect(),
        other => vec![other.to_string().trim_matches('"').to_owned()],
    };
    let operators = [BinOp::Add, BinOp::Mul, BinOp::BitAnd, BinOp::BitOr, BinOp::BitXor, BinOp::Min, BinOp::Max];
    let spells = |op: BinOp, word: &str| {
        word.trim_end_matches('=') == op.symbol()
            || word.trim_start_matches("Binop_").eq_ignore_ascii_case(&format!("{op:?}"))
    };
    if let Some(op) =
        operators.into_iter().find(|op| cell.is_arithmetic() && words.iter().any(|word| spells(*op, word)))
    {
        return Ok(Some(Monoid::Operator(op)));
    }
    let [clear, merge] = &words[..] else {
        return Err(Diagnostic::unusable("`ops` must be an operator, such as \"+\", or the names of two functions"));
    };
    let function = |name: &str, count: usize| {
        let is_suitable = |var: &Var| {
            matches!(var.ty().kind(), TypeKind::Function(signature)
                if signature.params.len() == count && signature.params.iter().all(|ty| ty.same_as(&cell.pointer_to())))
        };
        program.parse_at(name, at)?.as_var().filter(|var| is_suitable(var)).cloned().ok_or_else(|| {
            let ty = optitrust_c::show_type(cell);
            Diagnostic::unusable(format!("in `ops`, `{name}` must be a function of {count} pointers to `{ty}`"))
        })
    };
    Ok(Some(Monoid::Functions { clear: function(clear, 1)?, merge: function(merge, 2)? }))
}
