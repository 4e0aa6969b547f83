//! The cells of a declared variable, or of the memory from `malloc` that a local pointer holds.

use super::{array_of, factors, is_null, library_call, spells, try_children, try_statements, uncast_size};
use optitrust_ast::{BinOp, Kind, NodeId, Result, Storage, Term, Type, UnOp, Var};
use optitrust_kernel::Program;
use optitrust_legality::declared::Declared;

#[derive(Clone)]
pub struct Buffer {
    pub var: Var,
    pub declaration: Term,
    /// The function, or for a global the file.
    pub scope: Term,
    pub cell: Type,
    /// For allocated memory, the factors of its size other than `sizeof`.
    pub lengths: Vec<Term>,
    /// The call of `malloc` or `calloc`.
    pub allocation: Option<Term>,
}

impl Buffer {
    /// The buffer that the statement `id` declares.
    pub fn declared_at(program: &Program, id: NodeId) -> Result<Self> {
        let declared = Declared::at(program, id)?;
        let (var, refused) = (&declared.var, |why| declared.refusal(why));
        let init = declared.declaration.children().into_iter().next();
        let allocated = init.filter(|_| var.is_automatic()).and_then(|init| allocated(program, var, init));
        let (cell, lengths, allocation) = match (allocated, var.ty().element()) {
            (Some((call, lengths)), Some(cell)) => (cell, lengths, Some(call)),
            _ if var.ty().is_pointer() => {
                return Err(refused("is a pointer, and is not initialised by `malloc` or `calloc` with a `sizeof`")
                    .help(format!("target the loop that uses it, with `var=\"{var}\"`, to work on a copy")));
            }
            _ => {
                let lengths = var.ty().dimensions().into_iter().map(|length| length.cloned());
                (var.ty().cell(), lengths.collect::<Option<_>>().ok_or_else(|| refused("has no known length"))?, None)
            }
        };
        let cell = cell.clone();
        let Declared { var, declaration, scope } = declared;
        Ok(Self { var, cell, lengths, allocation, scope, declaration })
    }

    /// Refuses a global that code out of sight would go on using in the old way.
    pub fn require_in_sight(&self, program: &Program) -> Result<()> {
        // An earlier step may have made the global a new variable.
        let is_namesake = |var: &Var| !var.is_automatic() && var.name() == self.var.name();
        match self.scope.as_function() {
            Some(_) => Ok(()),
            None => {
                super::private::require_in_sight(program, self.var.name(), &|term| term.named().iter().any(is_namesake))
            }
        }
    }

    /// How many subscripts lead to a cell.
    pub fn rank(&self) -> usize {
        if self.allocation.is_some() { 1 } else { self.lengths.len() }
    }

    /// The braced initialiser, or the value of a variable that is no array.
    pub fn initial_value(&self) -> Option<&Term> {
        self.declaration.children().into_iter().next().filter(|_| self.allocation.is_none())
    }

    /// A buffer of the same kind with other cells or lengths, and its declaration.
    pub fn similar(&self, name: &str, cell: &Type, lengths: &[Term], init: Option<Term>) -> (Var, Term) {
        let derive = |ty: Type| match name == self.var.name() || self.var.storage() != Storage::Local {
            true => self.var.derive(name, ty, self.var.storage()),
            false => Var::local(name, ty),
        };
        let Some(call) = &self.allocation else {
            let var = derive(array_of(cell, lengths));
            return (var.clone(), Term::declare(&var, init));
        };
        let mut ty = cell.pointer_to();
        ty.qualifiers = self.var.ty().qualifiers;
        let size = Term::new(Kind::SizeOf(cell.unqualified()), optitrust_ast::IntType::UNSIGNED_LONG.into());
        let times =
            |first: Term, rest: &[Term]| rest.iter().cloned().fold(first, |a, b| Term::binary(BinOp::Mul, a, b));
        let arguments = match (call.children().len(), lengths) {
            (2, _) => vec![times(size, lengths)],
            (_, [only]) => vec![only.clone(), size],
            (_, []) => vec![Term::int(1), size],
            (_, [first, rest @ ..]) => vec![times(first.clone().converted(size.ty()), rest), size],
        };
        let var = derive(ty);
        (var.clone(), Term::declare(&var, Some(Term::call(call.child(0).clone(), arguments))))
    }

    /// The scope with `declarations` for the buffer's, and its `free`, null tests and `sizeof`s made for `heirs`.
    /// The other uses are left to the caller.
    pub fn succeeded(&self, program: &Program, declarations: &[Term], heirs: &[Var]) -> Result<Term> {
        if self.scope.as_function().is_none() {
            super::measured::refuse_measured_global(program, &self.var)?;
        }
        Succession { buffer: self, program, declarations, heirs }.term(&self.scope)
    }
}

pub fn declaration_of(program: &Program, var: &Var) -> Option<NodeId> {
    program.root().descendants().find(|term| matches!(term.kind(), Kind::Let(own, _) if own == var)).map(Term::id)
}

/// The call and the factors of the number of cells, if `init` allocates a whole number of what `var` points to.
pub fn allocated(program: &Program, var: &Var, init: &Term) -> Option<(Term, Vec<Term>)> {
    let ("malloc" | "calloc", arguments) = library_call(init, program)? else { return None };
    let cell = var.ty().element().filter(|cell| var.ty().is_pointer() && !cell.is_array())?;
    let mut lengths: Vec<Term> = arguments.iter().flat_map(factors).cloned().collect();
    let size =
        lengths.iter().position(|factor| matches!(uncast_size(factor).kind(), Kind::SizeOf(ty) if ty.same_as(cell)))?;
    lengths.remove(size);
    let is_plain = |length: &Term| length.ty().as_int().is_some() && !length.has_effects();
    lengths.iter().all(is_plain).then(|| (init.without_casts().clone(), lengths))
}

struct Succession<'a> {
    buffer: &'a Buffer,
    program: &'a Program,
    declarations: &'a [Term],
    heirs: &'a [Var],
}

impl Succession<'_> {
    fn term(&self, term: &Term) -> Result<Term> {
        let is_buffer = |term: &Term| self.buffer.allocation.is_some() && term.as_read() == Some(&self.buffer.var);
        let for_heirs = |op: BinOp| {
            let tests = self.heirs.iter().map(|heir| term.substitute(&self.buffer.var, &Term::read(heir)).duplicate());
            Ok(Term::fold(op, tests).unwrap_or_else(|| term.clone()))
        };
        match term.kind() {
            Kind::Seq(_) => try_statements(term, |statement| match library_call(statement, self.program) {
                _ if statement.id() == self.buffer.declaration.id() => Ok(self.declarations.to_vec()),
                Some(("free", [pointer])) if is_buffer(pointer.without_casts()) => {
                    let free = statement.without_casts().child(0);
                    Ok(self.heirs.iter().map(|heir| Term::call(free.clone(), vec![Term::read(heir)])).collect())
                }
                _ => Ok(vec![self.term(statement)?]),
            }),
            Kind::Unary(UnOp::Not, pointer) if is_buffer(pointer) => for_heirs(BinOp::Or),
            Kind::Binary(op @ (BinOp::Eq | BinOp::Ne), a, b)
                if is_buffer(a) && is_null(b) || is_buffer(b) && is_null(a) =>
            {
                for_heirs(if *op == BinOp::Eq { BinOp::Or } else { BinOp::And })
            }
            // It keeps its value, and now names the old type.
            Kind::SizeOf(_) if spells(term, self.buffer.var.name()) => Ok(term.with_kind(term.kind().clone())),
            _ => try_children(term, |child| self.term(child)),
        }
    }
}
