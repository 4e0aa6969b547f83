//! The compact form that the machine runs.

use crate::{
    layout::Layout,
    scalar::{Op, Scalar},
};
use optitrust_ast::{Span, Type, Var};
use std::ops::Range;

/// A register of the current call. Only `Assign` writes one that lives across a branch.
pub type Reg = u32;
/// A position in the code.
pub type Pc = u32;

/// Holds 0.
pub const ZERO: Reg = 0;
/// Holds 0, as a value that may differ from call to call.
pub const UNSTEADY: Reg = 1;

#[derive(Clone, Copy, Debug)]
pub enum Instr {
    /// `ty` is that of the operands. Where it `wraps`, signed overflow is defined.
    Binary {
        op: Op,
        ty: Scalar,
        wraps: bool,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    /// A comparison of integers or pointers, which is `Program::tests` number `test`.
    Test {
        op: Op,
        ty: Scalar,
        to: Reg,
        a: Reg,
        b: Reg,
        test: u32,
    },
    Unary {
        op: Op,
        from: Scalar,
        ty: Scalar,
        to: Reg,
        a: Reg,
    },
    Fma {
        ty: Scalar,
        to: Reg,
        args: [Reg; 3],
    },
    Select {
        ty: Scalar,
        to: Reg,
        args: [Reg; 3],
    },
    /// `base + index * scale`, in bytes.
    Offset {
        to: Reg,
        base: Reg,
        index: Reg,
        scale: i32,
    },
    /// The value also depends on whatever `control` does.
    Assign {
        ty: Scalar,
        to: Reg,
        from: Reg,
        control: Reg,
    },
    /// Gives a variable the value that an uninitialised one has.
    Forget {
        ty: Scalar,
        to: Reg,
    },
    Load {
        ty: Scalar,
        to: Reg,
        at: Reg,
    },
    Store {
        ty: Scalar,
        at: Reg,
        from: Reg,
    },
    Jump(Pc),
    /// Jumps if the truth value is `on`, and leaves it in `control`.
    Branch {
        test: Reg,
        on: bool,
        target: Pc,
        control: Reg,
    },
    /// The statement of this number begins.
    Reach(u32),
    /// Makes a local object, or empties the one that `to` has from an earlier round.
    Object {
        to: Reg,
        bytes: Reg,
        local: u32,
    },
    Global {
        to: Reg,
        global: u32,
    },
    /// Tells what an untyped buffer of the caller holds, by a position in `Program::layouts`.
    Shape {
        at: Reg,
        layout: u32,
    },
    /// C lets no subscript leave its row or member, even for another part of the same object.
    Within {
        index: Reg,
        length: Reg,
        may_be_end: bool,
    },
    /// The program relies on the address being a multiple of this.
    Aligned {
        at: Reg,
        bytes: u32,
    },
    /// With a position in `Program::lists` for the arguments, and the next for the results.
    Call {
        callee: Reg,
        lists: u32,
    },
    Return,
    Library {
        function: Library,
        to: Reg,
        list: u32,
    },
    /// Ends the program, with a position in `Program::texts`.
    Stop(u32),
    /// Stands for a statement that the prover does not follow, with a position in `Program::texts`.
    Skip(u32),
    /// Runs the code up to `EndTeam` on each thread. A number of 0 is the default one.
    Team {
        threads: Reg,
        end: Pc,
    },
    EndTeam,
    Barrier,
    /// Begins to share out iterations. A chunk of 0 gives each thread one block.
    Share {
        count: Reg,
        chunk: Reg,
        is_static: bool,
    },
    /// Whether the next iteration is this thread's.
    Mine {
        to: Reg,
    },
    /// Whether this thread ran the last iteration.
    EndShare {
        to: Reg,
    },
    /// Enters a critical section, or leaves it with 0.
    Lock(u8),
    /// Begins a loop whose iterations run in lockstep, up to this many at once.
    Lanes {
        most: Reg,
    },
    NextLane,
    EndLanes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Library {
    /// With the size, and perhaps an alignment.
    Malloc,
    Calloc,
    Realloc,
    Alloca,
    Free,
    /// As `memmove`.
    Move,
    /// As `memcpy`, whose ranges must be apart or the same.
    Copy,
    Fill,
    ThreadNumber,
    IsFirstThread,
    IsInTeam,
    Threads,
    MostThreads,
    /// Has the effect that `Program::texts` names, such as printing.
    Effect(u32),
}

#[derive(Clone, Default)]
pub struct Function {
    pub entry: Pc,
    /// The registers at the start, which hold the constants.
    pub frame: Vec<u64>,
    pub is_constant: Vec<bool>,
    pub params: Vec<Reg>,
    pub results: Vec<Reg>,
}

pub struct Global {
    pub name: String,
    pub ty: Type,
    pub size: u64,
    /// `None` for a string, and for a `static` variable of a function.
    pub var: Option<Var>,
    /// The function that stores its first value, unless that is all zeros.
    pub initialiser: Option<u32>,
    /// The likeness of its initialiser.
    pub first_value: u64,
    /// It is `const`, and its value is known.
    pub is_constant: bool,
    pub is_thread_local: bool,
}

pub struct Local {
    pub name: String,
    pub alignment: u64,
}

pub struct Statement {
    pub pc: Pc,
    pub span: Option<Span>,
    /// Its likeness, and that of the loops and tests around it, by which it is known in the other file.
    pub text: u64,
    pub context: Vec<u64>,
}

/// A function and all that it may call.
#[derive(Default)]
pub struct Program {
    pub code: Vec<Instr>,
    /// For each instruction, the position of its place in `spans`.
    pub sites: Vec<u32>,
    pub spans: Vec<Option<Span>>,
    /// The first is the one to compare.
    pub functions: Vec<Function>,
    pub params: Vec<Var>,
    pub result: Option<Type>,
    pub globals: Vec<Global>,
    pub locals: Vec<Local>,
    pub layouts: Vec<Layout>,
    pub lists: Vec<Vec<(Reg, Scalar)>>,
    pub texts: Vec<String>,
    pub statements: Vec<Statement>,
    /// The position of each comparison of integers.
    pub tests: Vec<Pc>,
    /// The code of each test that decides whether a loop runs again.
    pub repeats: Vec<Range<Pc>>,
    /// The whole numbers and the reals that it spells.
    pub integers: Vec<i64>,
    pub reals: Vec<f64>,
    pub has_threads: bool,
    /// It has critical sections, which threads may enter in any order.
    pub has_locks: bool,
    /// Its contract speaks of memory.
    pub has_contract: bool,
    /// It leaves a choice open with `ANY`.
    pub has_choices: bool,
    /// A pointer other than an argument is `restrict`, which may say that the arguments are apart.
    pub restricts_inside: bool,
    /// OpenMP may add or multiply some reals in any order.
    pub reorders_reals: bool,
    /// It does something of which the prover does not follow the whole meaning.
    pub doubt: Option<(String, Pc)>,
}

impl Program {
    pub fn span(&self, pc: Pc) -> Option<Span> {
        self.spans[*self.sites.get(pc as usize)? as usize].clone()
    }

    /// The value of a register, if it is a constant of the function that holds the instruction.
    pub fn constant(&self, pc: Pc, reg: Reg) -> Option<u64> {
        let function = self.functions.iter().filter(|function| function.entry <= pc).max_by_key(|it| it.entry)?;
        function.is_constant[reg as usize].then(|| function.frame[reg as usize])
    }

    /// Drops the code from `start` on.
    pub fn cut_at(&mut self, start: Pc) {
        self.code.truncate(start as usize);
        self.sites.truncate(start as usize);
        self.statements.retain(|statement| statement.pc < start);
        self.tests.retain(|test| *test < start);
        self.repeats.retain(|test| test.start < start);
    }

    pub fn is_in_repeat(&self, pc: Pc) -> bool {
        self.repeats.iter().any(|test| test.contains(&pc))
    }
}

/// The address of the function of this number.
pub fn function_address(number: u32) -> u64 {
    FUNCTIONS + u64::from(number)
}

pub const FUNCTIONS: u64 = 1 << 38;
