//! Random blocks and statements.

use super::{
    Start, Statement,
    cells::{self, Cells, DOUBLE, FLOAT, Number, Range, UNUSUAL},
    loops::Header,
    pick,
    pragmas::Team,
    values::Value,
};
use crate::properties::build::Build;
use fastrand::Rng;
use std::collections::BTreeSet;

/// The corners of C that one kernel visits. With all of them at once, hardly a step would be accepted.
pub struct Habits {
    pub pragmas: bool,
    pub thread_locals: bool,
    pub volatile: bool,
    pub macros: bool,
    pub unusual_types: bool,
    pub extreme_bounds: bool,
    pub math: bool,
}

#[derive(Clone)]
pub struct Scalar {
    pub value: Value,
    pub is_writable: bool,
}

pub struct Generator<'a> {
    pub random: &'a mut Rng,
    pub build: &'a Build,
    pub habits: Habits,
    pub cells: [Cells; 3],
    pub features: BTreeSet<&'static str>,
    /// How often a choice is one that tends to make steps illegal. Tame kernels get many steps accepted.
    wildness: f64,
    /// The loops around the statement being made, outermost first.
    pub loops: Vec<Header>,
    /// Loops with one header can be fused.
    pub last_header: Option<Header>,
    pub scalars: Vec<Scalar>,
    declared: usize,
    /// Set inside a loop whose iterations a pragma lets run at once.
    pub team: Option<Team>,
}

impl<'a> Generator<'a> {
    pub fn new(random: &'a mut Rng, build: &'a Build) -> Self {
        let mut one_in = |count: u8| random.u8(..count) == 0;
        let habits = Habits {
            pragmas: one_in(4),
            thread_locals: one_in(6),
            volatile: one_in(10),
            macros: one_in(4),
            unusual_types: one_in(3),
            extreme_bounds: one_in(4),
            math: one_in(10),
        };
        let is_plain = !one_in(3);
        let numbers: &[Number] = if habits.unusual_types { &UNUSUAL } else { &[FLOAT, DOUBLE] };
        // Loops of one type are the ones that become vectors.
        let common = random.bool().then(|| pick(random, numbers));
        let cells = ["Line", "Flat", "Grid"].map(|name| {
            let numbers = if random.bool() { numbers } else { &[FLOAT, DOUBLE] };
            let number = common.unwrap_or_else(|| pick(random, numbers));
            Cells::random(name, number, is_plain, random)
        });
        let (wildness, features) = (pick(random, &[0.0, 0.05, 0.15, 0.4]), BTreeSet::new());
        let (loops, scalars) = (vec![], vec![]);
        Self {
            random,
            build,
            habits,
            cells,
            features,
            wildness,
            loops,
            last_header: None,
            scalars,
            declared: 0,
            team: None,
        }
    }

    pub fn body(&mut self, start: Start) -> Vec<Statement> {
        let nests = 1 + self.random.usize(..3) / 2;
        let mut body = match self.one_in(5) {
            _ if start == Start::Classic => self.classic(),
            _ if start == Start::Idiom => vec![self.idiom()],
            true => self.stencil(),
            false if self.one_in(6) => vec![if self.random.bool() { self.walk() } else { self.branches() }],
            false => vec![],
        };
        body.extend((usize::from(!body.is_empty())..nests).map(|_| self.nest()));
        body
    }

    /// Wild choices could race.
    pub fn is_wild(&mut self) -> bool {
        self.team.is_none() && self.random.f64() < self.wildness
    }

    pub fn one_in(&mut self, count: u8) -> bool {
        self.random.u8(..count) == 0
    }

    pub fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        pick(self.random, choices)
    }

    /// The workers' copies hold other values.
    pub fn wants_thread_local(&mut self) -> bool {
        self.habits.thread_locals && self.team.is_none() && self.one_in(3)
    }

    pub fn nest(&mut self) -> Statement {
        if self.habits.pragmas && self.team.is_none() && self.random.bool() {
            return self.nest_with_pragma();
        }
        let header = self.header(false);
        self.repeat(header, Self::any_block)
    }

    pub fn any_block(&mut self) -> Vec<Statement> {
        let length = pick(self.random, &[1, 1, 1, 2, 2, 3]);
        self.block(length)
    }

    fn block(&mut self, length: usize) -> Vec<Statement> {
        let visible = self.scalars.len();
        let mut block = vec![];
        for _ in 0..length {
            if self.one_in(4) {
                block.push(self.declaration());
            }
            block.push(self.statement());
        }
        if let Some(scalar) = self.scalars[visible..].last().cloned() {
            let cell = self.cell(true);
            block.push(self.assign(&cell, "+=", scalar.value));
        }
        self.scalars.truncate(visible);
        block
    }

    fn declaration(&mut self) -> Statement {
        let number = match self.random.u8(..6) {
            0 if self.habits.unusual_types => pick(self.random, &UNUSUAL),
            1 if self.habits.unusual_types => ("aligned$", Range::Real),
            2 => DOUBLE,
            _ => pick(self.random, &self.cells).number,
        };
        self.features.extend(cells::feature(number));
        let qualifier =
            if self.habits.volatile && self.one_in(3) { "volatile " } else { self.pick(&["", "", "", "const "]) };
        let value = self.value(1, number.1).fitted(number.1);
        self.declared += 1;
        let name = format!("t{}", self.declared);
        let statement = Statement::simple(format!("{qualifier}{} {name} = {};", number.0, value.text));
        self.scalars.push(Scalar { value: Value::new(name, number.1), is_writable: qualifier != "const " });
        statement
    }

    fn statement(&mut self) -> Statement {
        if self.random.usize(..6) < [6, 4, 2, 0][self.loops.len()] {
            return self.nest();
        }
        if self.one_in(8) {
            return self.branch();
        }
        let writable: Vec<_> = self.scalars.iter().filter(|scalar| scalar.is_writable).cloned().collect();
        let (target, operators) = match (self.random.u8(..12), self.random.choice(writable)) {
            (0..=1, _) if self.team.is_some() => return self.shared_update(),
            (0..=1, _) => return self.integer_update(),
            (2..=5, Some(scalar)) => (scalar.value, ["+=", "+=", "=", "*="]),
            (6, _) if self.is_wild() => (Value::new("s", Range::Real), ["+=", "+=", "=", "="]),
            (7..=9, _) if self.is_wild() => return self.awkward_update(),
            (10, _) if self.habits.volatile && self.team.is_none() => {
                return Statement::simple(format!("port = port * 3 + {};", self.index()));
            }
            (11, _) if self.wants_thread_local() => {
                (Value::new(format!("own_cells[{}]", self.index()), Range::Real), ["=", "=", "+=", "-="])
            }
            _ => (self.cell(true), ["=", "=", "+=", "-="]),
        };
        let (operator, value) = (self.pick(&operators), self.value(2, target.range));
        self.assign(&target, operator, value)
    }

    fn integer_update(&mut self) -> Statement {
        let i = self.index();
        Statement::simple(match self.random.bool() {
            true => format!("c {} u[{i}] * 3;", self.pick(&["+=", "+=", "^=", "|="])),
            false => format!("u[{}] = u[{}] * 5 + {i};", self.subscript(&i), self.subscript(&i)),
        })
    }

    fn awkward_update(&mut self) -> Statement {
        let i = self.index();
        Statement::simple(match self.random.u8(..3) {
            0 => format!("last = {i};"),
            1 => format!("bump$(&u[{}], {i});", self.subscript(&i)),
            _ => format!("u[{i}] += 100 / ({});", self.pick(&["ld", "at[0] + 1"])),
        })
    }

    fn branch(&mut self) -> Statement {
        let i = self.index();
        let condition = match self.random.u8(..4) {
            0 => format!("{} > 0", self.cell(false).text),
            1 => format!("{i} % 2 == 0"),
            2 if self.is_wild() => format!("{i} * {} < 7", self.index()),
            2 => "n > m".into(),
            _ => format!("{i} != {}", self.index()),
        };
        // A `break` may not leave a loop that has a pragma.
        let exits: &[_] = if self.habits.pragmas { &["continue;"] } else { &["break;", "continue;"] };
        let exit = self.is_wild().then(|| vec![Statement::simple(self.pick(exits))]);
        Statement::block(format!("if ({condition})"), exit.unwrap_or_else(|| self.block(1)))
    }
}
