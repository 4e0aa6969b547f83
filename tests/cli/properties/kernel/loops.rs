//! Random headers of loops.

use super::{Statement, generator::Generator, pick};

const INDICES: [&str; 3] = ["i", "j", "k"];

/// Headers at the ends of their types, each with the value that its index `@` stands for. `compare.c` passes ranges from
/// `lo` to `hi` that touch `INT_MIN` or `INT_MAX`, or are empty, and a `far` of up to two billion.
const EXTREME: [(&str, &str); 10] = [
    ("int @ = lo; @ < hi; @++", "(@ - lo)"),
    ("int @ = lo; @ < hi; @++", "(@ - lo)"),
    ("int @ = hi; @ > lo; @--", "(@ - lo)"),
    ("long @ = lo; @ <= hi; @++", "(@ - lo)"),
    ("int @ = -far; @ < far; @ += 500000000", "(@ / 500000000 + 4)"),
    ("short @ = -20000; @ < 20000; @ += 5000", "(@ / 5000 + 4)"),
    ("signed char @ = -100; @ < 100; @ += 25", "(@ / 25 + 4)"),
    ("unsigned @ = 4294967287u; @ < 4294967295u; @++", "(@ - 4294967287u)"),
    ("short @ = 0; @ < n; @++", "@"),
    ("unsigned char @ = 0; @ < m; @++", "@"),
];

#[derive(Clone)]
pub struct Header {
    pub index: &'static str,
    pub text: String,
    /// From 0 to N, and different in each iteration.
    pub value: String,
}

impl Generator<'_> {
    pub fn repeat(&mut self, header: Header, body: impl FnOnce(&mut Self) -> Vec<Statement>) -> Statement {
        self.loops.push(header.clone());
        self.last_header = None;
        let statement = Statement::repeat(header.index, &header.text, body(self));
        self.last_header = self.loops.pop();
        statement
    }

    /// With `is_canonical`, one that OpenMP allows.
    pub fn header(&mut self, is_canonical: bool) -> Header {
        let is_free = !is_canonical && self.team.is_none();
        let repeated = self.last_header.take().filter(|last| is_free && last.index == INDICES[self.loops.len()]);
        if let Some(header) = repeated.filter(|_| !self.one_in(4)) {
            return header;
        }
        let size = self.size();
        let (ty, outer) =
            (self.pick(&["int", "int", "long"]), self.loops.last().map_or("2".into(), |it| it.value.clone()));
        let clauses = match self.random.u8(..20) {
            0 => format!("{ty} @ = 1; @ <= {size}; @++"),
            1 => format!("{ty} @ = 1; @ < {size} - 1; ++@"),
            2 => format!("{ty} @ = {}; @ < {size}; @ += {}", self.random.u8(..3), self.random.u8(2..4)),
            3 => format!("{ty} @ = {size} - 1; @ >= 0; @--"),
            4 => format!("{ty} @ = {size}; @ > 0; @ -= 2"),
            5 => format!("unsigned @ = 0; @ < (unsigned){size}; @++"),
            6 => format!("unsigned long @ = {size}; @ > 0; @--"),
            7 => format!("{ty} @ = 0; @ {} ({ty}){outer}; @++", self.pick(&["<", "<="])),
            8 => format!("{ty} @ = {outer}; @ < {size}; @++"),
            9 if is_free && self.is_wild() => format!("{ty} @ = 0; @ < {size} && @ <= (int)(u[0] % 16); @++"),
            10 if is_free && self.is_wild() => format!("{ty} @ = 0; @ < (int)(u[1] % 8); @++"),
            _ => return self.header_up_to(size, is_canonical),
        };
        self.header_of(&format!("for ({clauses})"), "@")
    }

    /// Counts from 0 by one, or stands for such a count.
    pub fn header_up_to(&mut self, size: &str, is_canonical: bool) -> Header {
        if self.habits.extreme_bounds && !is_canonical && self.random.bool() {
            self.features.insert("extreme bounds");
            let (clauses, value) = pick(self.random, &EXTREME);
            return self.header_of(&format!("for ({clauses})"), value);
        }
        let text = match self.pick(&["int", "int", "int", "long"]) {
            "int" if self.habits.macros && self.random.bool() => format!("FOR$(@, {size})"),
            ty => format!("for ({ty} @ = 0; @ < {size}; @++)"),
        };
        self.header_of(&text, "@")
    }

    /// `@` stands for the next index.
    pub fn header_of(&self, text: &str, value: &str) -> Header {
        let index = INDICES[self.loops.len()];
        Header { index, text: text.replace('@', index), value: value.replace('@', index) }
    }

    pub fn size(&mut self) -> &'static str {
        match self.random.u8(..12) {
            _ if self.wants_thread_local() => self.pick(&["own_rows", "own_columns"]),
            0..=2 if self.habits.macros => self.pick(&["SIZE$", "SIZE$", "LEAST$(n, m)"]),
            3 => self.pick(&["shape->rows", "shape->columns", "n"]),
            _ => self.pick(&["n", "n", "m", "m", "4", "8", "7"]),
        }
    }
}
