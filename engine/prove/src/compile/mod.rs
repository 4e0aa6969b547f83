//! From terms to instructions. Expressions get their types here, by C's rules, from those of their leaves.
//!
//! A statement that the machine cannot run becomes an instruction that says so, and matters only if it is reached.

mod directives;
mod emit;
mod expressions;
mod intrinsics;
mod library;
mod objects;
mod openmp;
mod statements;

use crate::{
    code::{Function, Instr, Pc, Program, Reg, UNSTEADY, ZERO},
    scalar::Scalar,
};
use optitrust_ast::{Kind, Name, NodeId, Term, Type, TypeKind, Var};
use optitrust_c::Unit;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use std::hash::{Hash, Hasher};

/// The error says what is beyond the prover, as "inline assembly".
type Compiled<T> = Result<T, String>;

/// A scalar has one register, and a vector one for each lane. A structure has that of its address.
#[derive(Clone)]
struct Operand {
    ty: Type,
    regs: Vec<Reg>,
}

#[derive(Clone)]
enum Home {
    /// With the number of branches and loops around the declaration.
    Registers(Vec<Reg>, usize),
    Memory(Reg),
}

#[derive(Clone)]
struct Place {
    ty: Type,
    home: Home,
}

#[derive(Clone, Copy)]
struct Label(usize);

/// What a function of the program is made from.
enum Job {
    Function(Term),
    Initialiser(u32, Type, Term),
}

struct Compiler<'a> {
    unit: &'a Unit,
    /// All that is undefined in the reference counts, since the other program may rely on its absence.
    is_reference: bool,
    program: Program,
    pending: Vec<(u32, Job)>,
    functions: FxHashMap<Var, u32>,
    globals: FxHashMap<Var, u32>,
    /// The names of the critical sections.
    locks: Vec<String>,
    site: u32,
    body: Body,
}

/// The function being compiled.
#[derive(Default)]
struct Body {
    frame: Vec<u64>,
    constants: FxHashMap<u64, Reg>,
    is_constant: Vec<bool>,
    places: FxHashMap<Var, Place>,
    /// The variables in scope, the innermost last.
    visible: Vec<Var>,
    needs_memory: FxHashSet<Var>,
    /// The lengths of arrays, as they were when their types were declared.
    lengths: FxHashMap<NodeId, Reg>,
    labels: Vec<Pc>,
    named_labels: FxHashMap<Name, Label>,
    cases: FxHashMap<NodeId, Label>,
    /// The latest test of each branch and loop around the code.
    controls: Vec<Reg>,
    /// The [`likeness`] of each of those.
    context: Vec<u64>,
    has_goto: bool,
    on_break: Option<Label>,
    on_continue: Option<Label>,
    on_return: Option<(Label, Place)>,
}

/// `unit` is literal. The globals that `also` names are compiled even if the function does not use them.
pub fn compile(unit: &Unit, function: &Term, also: &[String], is_reference: bool) -> Program {
    let mut compiler = Compiler {
        unit,
        is_reference,
        program: Program { spans: vec![None], ..Program::default() },
        pending: vec![],
        functions: FxHashMap::default(),
        globals: FxHashMap::default(),
        locks: vec![],
        site: 0,
        body: Body::default(),
    };
    // Position 0 stands for no instruction.
    compiler.emit(Instr::Return);
    if let Some(entry) = function.as_function() {
        compiler.program.params = entry.params.clone();
        compiler.program.result = result_of(entry.var.ty()).cloned();
        compiler.function_number(&entry.var, function);
    }
    for var in also.iter().filter_map(|name| unit.global(name)) {
        compiler.global_number(var).ok();
    }
    while let Some((number, job)) = compiler.pending.pop() {
        compiler.program.functions[number as usize] = compiler.function(&job);
    }
    compiler.program
}

fn result_of(function: &Type) -> Option<&Type> {
    match function.kind() {
        TypeKind::Function(signature) => Some(&signature.result),
        TypeKind::Pointer(function) => result_of(function),
        _ => None,
    }
}

fn scalar_of(ty: &Type) -> Compiled<Scalar> {
    Scalar::of(ty).ok_or_else(|| unknown(ty))
}

fn unknown(ty: &Type) -> String {
    match optitrust_c::show_type(ty) {
        name if name.contains("/*") => "a value of an unknown type".into(),
        name => format!("a value of the type `{name}`"),
    }
}

/// The type and number of the registers that hold a value.
fn shape_of(ty: &Type) -> Compiled<(Scalar, usize)> {
    match ty.kind() {
        TypeKind::Void => Ok((Scalar::I32, 0)),
        TypeKind::Vector(lane, lanes) => Ok((scalar_of(lane)?, *lanes)),
        TypeKind::Record(_) => Ok((Scalar::Pointer, 1)),
        _ => Ok((scalar_of(ty)?, 1)),
    }
}

/// The variable that holds a place, unless the way to the place goes through a pointer. OpenMP's private copies are
/// made here, so a copy goes by its original.
fn holder(place: &Term) -> Option<&Var> {
    let var = match place.kind() {
        Kind::Index(vector, _) if matches!(vector.ty().kind(), TypeKind::Vector(..)) => vector.as_read(),
        _ => place.as_var(),
    };
    var.map(Var::source)
}

/// The variables that the code assigns to.
fn assigned(code: &Term) -> Vec<Var> {
    let target = |part: &Term| match part.kind() {
        Kind::Set { place, .. } | Kind::Increment { place, .. } => holder(place).cloned(),
        _ => None,
    };
    let mut vars: Vec<Var> = code.descendants().filter_map(target).collect();
    vars.sort();
    vars.dedup();
    vars
}

/// A number that is the same for code that reads the same, in whichever file it is.
pub fn likeness<'t>(code: impl IntoIterator<Item = &'t Term>) -> u64 {
    let mut state = FxHasher::default();
    for part in code.into_iter().flat_map(Term::descendants) {
        (std::mem::discriminant(part.kind()), Scalar::of(part.ty())).hash(&mut state);
        match part.kind() {
            Kind::Int(value) => value.hash(&mut state),
            Kind::Float(value) => value.to_bits().hash(&mut state),
            Kind::Var(var) | Kind::Let(var, _) => var.name().hash(&mut state),
            Kind::Field(_, name) => name.hash(&mut state),
            Kind::Set { op, .. } => op.hash(&mut state),
            Kind::Increment { down, postfix, .. } => (down, postfix).hash(&mut state),
            Kind::Unary(op, _) => op.hash(&mut state),
            Kind::Binary(op, ..) => op.hash(&mut state),
            Kind::Opaque(opaque) => opaque.text.hash(&mut state),
            _ => {}
        }
    }
    state.finish()
}

impl Compiler<'_> {
    fn enqueue(&mut self, job: Job) -> u32 {
        let number = self.program.functions.len() as u32;
        self.program.functions.push(Function::default());
        self.pending.push((number, job));
        number
    }

    fn function_number(&mut self, var: &Var, definition: &Term) -> u32 {
        if !self.functions.contains_key(var) {
            let number = self.enqueue(Job::Function(definition.clone()));
            self.functions.insert(var.clone(), number);
        }
        self.functions[var]
    }

    fn function(&mut self, job: &Job) -> Function {
        let entry = self.here();
        self.body = Body { frame: vec![0, 0], is_constant: vec![true, false], ..Body::default() };
        self.body.constants.insert(0, ZERO);
        let mut function = Function { entry, ..Function::default() };
        match job {
            Job::Function(term) => self.located(term, |this| this.definition(term, &mut function)),
            Job::Initialiser(global, ty, value) => self.located(value, |this| {
                let at = this.global_address(*global);
                this.initialise(at, ty, value)
            }),
        }
        self.emit(Instr::Return);
        for instr in &mut self.program.code[entry as usize..] {
            if let Instr::Jump(target) | Instr::Branch { target, .. } | Instr::Team { end: target, .. } = instr {
                *target = self.body.labels[*target as usize];
            }
        }
        let Body { frame, is_constant, .. } = std::mem::take(&mut self.body);
        Function { frame, is_constant, ..function }
    }

    /// A structure is passed by its address, and returned through an address before the other arguments.
    fn definition(&mut self, term: &Term, compiled: &mut Function) -> Compiled<()> {
        let function = term.as_function().ok_or("a function without a body")?;
        for part in function.body.descendants() {
            let pinned = match part.kind() {
                Kind::AddressOf(place) => holder(place),
                Kind::Index(_, lane) if lane.constant_value().is_none() => holder(part),
                _ => None,
            };
            self.body.needs_memory.extend(pinned.cloned());
            self.body.has_goto |= matches!(self.unit.role(part), Some(optitrust_c::Role::Goto(_)));
        }
        let ty = result_of(function.var.ty()).ok_or("a function of an unknown type")?.unqualified();
        let regs = self.registers(shape_of(&ty)?.1);
        let home = match ty.as_record() {
            Some(_) => Home::Memory(regs[0]),
            None => Home::Registers(regs.clone(), 0),
        };
        if ty.as_record().is_some() {
            compiled.params = regs
        } else {
            compiled.results = regs
        }
        let (end, result) = (self.label(), Place { ty, home });
        self.forget(&result)?;
        self.body.on_return = Some((end, result));
        for param in &function.params {
            let argument = Operand { ty: param.ty().unqualified(), regs: self.registers(shape_of(param.ty())?.1) };
            compiled.params.extend(&argument.regs);
            let place = self.declare(param)?;
            self.write(&place, argument)?;
        }
        if let Some(contract) = self.unit.prototype_contract(&function.var).and_then(Term::as_function) {
            // The prototype may give the parameters other names.
            for (theirs, ours) in contract.params.iter().zip(&function.params) {
                self.body.places.insert(theirs.clone(), self.body.places[ours].clone());
                self.body.visible.push(theirs.clone());
            }
            self.statement(&contract.body);
            self.body.visible.truncate(function.params.len());
        }
        self.statement(&function.body);
        self.bind(end);
        Ok(())
    }

    /// Compiles at the term's place in the source. What cannot be compiled is skipped.
    fn located(&mut self, term: &Term, compile: impl FnOnce(&mut Self) -> Compiled<()>) {
        let outer = self.site;
        if let Some(span) = term.nearest_span() {
            self.site = self.program.spans.len() as u32;
            self.program.spans.push(Some(span.first_line()));
        }
        let (start, around) = (self.here(), [self.body.controls.len(), self.body.context.len()]);
        if let Err(what) = compile(self) {
            self.program.cut_at(start);
            self.body.controls.truncate(around[0]);
            self.body.context.truncate(around[1]);
            self.body.labels.iter_mut().filter(|pc| **pc > start && **pc != Pc::MAX).for_each(|pc| *pc = start);
            self.skip(term, what);
        }
        self.site = outer;
    }

    /// The run goes on, to find the sizes at which the compiled code should be tested.
    fn skip(&mut self, term: &Term, what: String) {
        self.reach(term);
        let text = self.text(what);
        self.emit(Instr::Skip(text));
        for var in term.declared().iter().cloned().chain(assigned(term)) {
            if let Some(place) = self.body.places.get(&var).cloned() {
                self.forget(&place).ok();
            }
        }
    }

    /// The test on which an assignment depends, to a variable that was declared inside `depth` branches and loops.
    fn control_since(&self, depth: usize) -> Reg {
        match self.body.controls.get(depth..) {
            _ if self.body.has_goto => UNSTEADY,
            Some([]) => ZERO,
            Some([control]) => *control,
            _ => UNSTEADY,
        }
    }

    fn doubt(&mut self, what: &str) {
        let pc = self.here();
        self.program.doubt.get_or_insert((what.into(), pc));
    }
}
