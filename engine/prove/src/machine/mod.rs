//! Runs one program, on values that are concrete or symbolic.

mod indirect;
mod library;
mod memory;
mod outputs;
mod paths;
mod steps;
mod threads;

pub use outputs::{Effect, Output};

use crate::{
    code::{Pc, Program, Reg},
    graph::{Graph, Id},
    scalar::Scalar,
    value::{VARYING, Value, base_of},
    world::World,
};
use memory::Object;
use paths::Paths;
use std::collections::BTreeMap;
use threads::{Lockstep, Share};

/// Why a run ends early.
pub enum Stop {
    /// The program does something undefined, or aborts.
    Fault(Fault),
    Beyond(String, Pc),
    /// This must be concrete.
    Steer(Id),
    /// The caller has learnt of another size.
    Restart,
    /// Memory must be kept in pieces of this many bytes.
    Grain(u64),
    Fuel,
}

#[derive(Clone)]
pub struct Fault {
    pub is_race: bool,
    /// It reads on from the function's name.
    pub what: String,
    pub pc: Pc,
    /// The other access of a race.
    pub other: Option<Pc>,
}

type Run<T> = Result<T, Box<Stop>>;

/// How near a comparison came to changing: for each outcome, the least change that would have kept it.
#[derive(Clone, Copy)]
pub struct Gap {
    pub least: [u64; 2],
    pub taint: u32,
}

pub const JUMPED: u8 = 1;
pub const FELL_THROUGH: u8 = 2;
pub const MAY_VARY: u8 = 4;
/// The values that the user fixed decide the way.
pub const IS_GIVEN: u8 = 8;

#[derive(Clone, Default)]
pub struct Coverage {
    pub statements: Vec<bool>,
    pub gaps: Vec<Gap>,
    /// For each instruction that is a branch.
    pub branches: Vec<u8>,
    /// The first statement that was skipped, with a position in `Program::texts`. No result counts after one.
    pub skipped: Option<(u32, Pc)>,
    /// The run ended early, so that it says nothing of the code that it did not come to.
    pub is_partial: bool,
}

/// The first and last bytes of a buffer that were touched, as offsets, and by what.
#[derive(Clone, Copy)]
pub struct Extent {
    pub low: (i64, Pc),
    pub high: (i64, Pc),
}

/// What one call did.
#[derive(Default)]
pub struct Outcome {
    /// By address.
    pub outputs: Vec<Output>,
    pub effects: Vec<Effect>,
    /// The conditions on the data under which it has a fault.
    pub hazards: Vec<(Id, Fault)>,
    pub extents: Extents,
}

/// Of the caller's buffers and globals.
pub type Extents = BTreeMap<usize, Extent>;

/// Where a program finds the caller's objects.
#[derive(Default)]
pub struct Linkage {
    pub arguments: Vec<usize>,
    pub result: usize,
    /// For each of its globals, the caller's object: the global itself, or else the copy that the caller may look at.
    pub globals: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
struct Frame {
    base: usize,
    back: Pc,
    /// Where its results go, in `Program::lists`.
    results: u32,
    function: u32,
    /// How many states were waiting, and how many objects the thread had, when it began.
    waiting: usize,
    objects: usize,
}

#[derive(Default)]
struct Thread {
    regs: Vec<Value>,
    frames: Vec<Frame>,
    objects: Vec<usize>,
    pc: Pc,
    /// Its number in its team, and the size of that.
    number: u64,
    team: u64,
    /// From 1 if other threads run beside it.
    identity: u8,
    share: Share,
    lock: u8,
    lockstep: Lockstep,
}

pub struct Machine<'a> {
    program: &'a Program,
    linkage: &'a Linkage,
    graph: &'a mut Graph,
    world: &'a mut World,
    /// What is undefined in the reference makes a call invalid. Overflow in the other program wraps round.
    is_reference: bool,
    is_nudged: bool,
    pub fuel: i64,
    pub coverage: Coverage,
    thread: Thread,
    paths: Paths,
    objects: Vec<Object>,
    next_object: usize,
    spare_objects: Vec<usize>,
    /// The logarithm of the bytes in a slot.
    shift: u32,
    globals: Vec<u64>,
    /// Count the parallel regions, the stretches between barriers, and the iterations of `simd` loops.
    regions: u32,
    phase: u32,
    lanes: u32,
    /// The buffers that were read as functions, each with one such address.
    gathered: BTreeMap<usize, Id>,
    /// The position of the last jump that was taken.
    last_jump: Pc,
    outcome: Outcome,
}

enum Pause {
    Done,
    Barrier,
}

impl Coverage {
    pub fn new(program: &Program) -> Self {
        Self {
            statements: vec![false; program.statements.len()],
            gaps: vec![Gap { least: [u64::MAX; 2], taint: 0 }; program.tests.len()],
            branches: vec![0; program.code.len()],
            ..Self::default()
        }
    }
}

impl<'a> Machine<'a> {
    pub fn new(
        (program, linkage): (&'a Program, &'a Linkage),
        graph: &'a mut Graph,
        world: &'a mut World,
        is_reference: bool,
        grain: u64,
        fuel: i64,
    ) -> Self {
        Self {
            program,
            linkage,
            graph,
            is_nudged: world.data.as_ref().is_some_and(|data| data.is_nudged),
            world,
            is_reference,
            fuel,
            coverage: Coverage::new(program),
            thread: Thread { team: 1, ..Thread::default() },
            paths: Paths::default(),
            objects: vec![],
            next_object: 2,
            spare_objects: vec![],
            shift: grain.ilog2(),
            globals: vec![],
            regions: 0,
            phase: 0,
            lanes: 0,
            gathered: BTreeMap::new(),
            last_jump: 0,
            outcome: Outcome::default(),
        }
    }

    /// Calls the function. The program's own static variables stay as the last call left them.
    pub fn call(&mut self, values: &[i64], round: u32) -> Run<Outcome> {
        (self.world.values, self.world.round) = (values.to_vec(), round);
        self.gathered.clear();
        self.forget_inputs();
        if self.globals.len() < self.program.globals.len() {
            self.make_globals()?;
        }
        let (mut arguments, result) = (vec![], base_of(self.linkage.result));
        let result_type = self.program.result.clone().unwrap_or_else(optitrust_ast::Type::void);
        arguments.extend(result_type.as_record().map(|_| Value::new(result, 0)));
        for (param, &object) in self.program.params.iter().zip(&self.linkage.arguments) {
            match lanes_of(param.ty()) {
                Some((ty, lanes)) => {
                    for lane in 0..lanes {
                        arguments.push(self.load(ty, Value::new(base_of(object) + lane * ty.size(), 0))?);
                    }
                }
                None => arguments.push(Value::new(base_of(object), 0)),
            }
        }
        let results = self.invoke(0, &arguments)?;
        if let Some((ty, _)) = lanes_of(&result_type) {
            // The `return` counts as the writer, or else the function.
            self.thread.pc = self.last_jump.max(self.program.functions[0].entry) + 1;
            for (lane, value) in (0..).zip(results) {
                self.store(ty, Value::new(result + lane * ty.size(), 0), value)?;
            }
        }
        self.collect()?;
        Ok(std::mem::take(&mut self.outcome))
    }

    fn make_globals(&mut self) -> Run<()> {
        let program = self.program;
        for (number, global) in program.globals.iter().enumerate() {
            let shared =
                self.linkage.globals[number].filter(|&it| self.world[it].origin == crate::world::Origin::Global);
            let object = match shared {
                Some(object) => object,
                None => self.allocate(memory::Class::Static(number), global.size, true)?,
            };
            self.globals.push(base_of(object));
        }
        for (global, address) in program.globals.iter().zip(self.globals.clone()) {
            if let Some(function) = global.initialiser.filter(|_| !self.world.has(crate::value::object_at(address))) {
                self.invoke(function, &[])?;
            }
        }
        Ok(())
    }

    fn invoke(&mut self, function: u32, arguments: &[Value]) -> Run<Vec<Value>> {
        let compiled = &self.program.functions[function as usize];
        self.enter(function, 0)?;
        for (&param, &value) in compiled.params.iter().zip(arguments) {
            self.thread.regs[param as usize] = value;
        }
        self.run()?;
        let results = compiled.results.iter().map(|&reg| self.thread.regs[reg as usize]).collect();
        self.leave();
        Ok(results)
    }

    fn enter(&mut self, function: u32, results: u32) -> Run<usize> {
        let (compiled, thread) = (&self.program.functions[function as usize], &mut self.thread);
        let (base, waiting, objects) = (thread.regs.len(), self.paths.waiting(), thread.objects.len());
        thread.frames.push(Frame { base, back: thread.pc, results, function, waiting, objects });
        thread.regs.extend(compiled.frame.iter().map(|&bits| Value::new(bits, 0)));
        thread.regs[base + crate::code::UNSTEADY as usize].taint = VARYING;
        thread.pc = compiled.entry;
        self.fuel -= compiled.frame.len() as i64 / 8;
        match self.paths.latest_test() {
            _ if self.thread.frames.len() < 5000 => Ok(base),
            Some(test) => Err(Stop::Steer(test).into()),
            None => Err(Stop::Fuel.into()),
        }
    }

    fn leave(&mut self) {
        if let Some(frame) = self.thread.frames.pop() {
            self.thread.regs.truncate(frame.base);
            self.thread.pc = frame.back;
            for object in self.thread.objects.split_off(frame.objects) {
                self.release(object);
            }
        }
    }

    fn frame(&self) -> Frame {
        self.thread.frames[self.thread.frames.len() - 1]
    }

    fn register(&self, reg: Reg) -> Value {
        self.thread.regs[self.frame().base + reg as usize]
    }

    /// The instruction that is running.
    pub fn pc(&self) -> Pc {
        self.thread.pc.saturating_sub(1)
    }

    fn fault<T>(&self, what: impl Into<String>) -> Run<T> {
        Err(Stop::Fault(Fault { is_race: false, what: what.into(), pc: self.pc(), other: None }).into())
    }

    fn beyond<T>(&self, what: impl Into<String>) -> Run<T> {
        Err(Stop::Beyond(what.into(), self.pc()).into())
    }

    /// Records that the program has a fault if it comes here and the condition holds.
    fn hazard(&mut self, condition: Id, what: &str) {
        let guard = self.paths.guard(self.graph);
        let condition = self.graph.and(guard, condition);
        if self.graph[condition].constant() != Some(0) {
            self.outcome
                .hazards
                .push((condition, Fault { is_race: false, what: what.into(), pc: self.pc(), other: None }));
        }
    }

    fn concrete(&self, value: Value) -> Run<u64> {
        if value.node == 0 { Ok(value.bits) } else { Err(Stop::Steer(value.node).into()) }
    }

    fn undefined(&mut self, ty: Scalar) -> Value {
        Value { bits: 0, node: self.graph.undefined(ty, self.pc()), taint: VARYING }
    }
}

fn lanes_of(ty: &optitrust_ast::Type) -> Option<(Scalar, u64)> {
    match ty.kind() {
        optitrust_ast::TypeKind::Vector(lane, lanes) => Some((Scalar::of(lane)?, *lanes as u64)),
        _ => Some((Scalar::of(ty)?, 1)),
    }
}
