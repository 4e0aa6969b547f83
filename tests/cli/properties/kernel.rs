//! Random loop programs that are defined on every call that `compare.c` makes, and random sketches for them.
//!
//! With N the largest of `n`, `m` and 8, every index lies from 0 to N, and `compare.c` sizes the arrays to match.

use fastrand::Rng;

const PARAMS: &str = "int n, int m, int ld, float *a, float *b, float *w, double *p, double *q, \
                      double g[][40], double h[][40], unsigned *u, const int *at";
const INDICES: [&str; 3] = ["i", "j", "k"];

#[derive(Clone)]
pub enum Statement {
    Simple(String),
    Loop { index: &'static str, header: String, body: Vec<Statement> },
    If { condition: String, body: Vec<Statement> },
}

#[derive(Clone)]
pub struct Kernel {
    /// Makes its names unique among the kernels that are compiled together.
    pub seed: u64,
    pub body: Vec<Statement>,
}

impl Kernel {
    pub fn random(seed: u64, random: &mut Rng) -> Self {
        let wildness = pick(random, &[0.0, 0.05, 0.15, 0.4]);
        let mut generator =
            Generator { random, wildness, indices: vec![], scalars: vec![], declared: 0, last_header: None };
        let nests = 1 + generator.random.usize(..3) / 2;
        let mut body = if generator.random.u8(..5) == 0 { generator.stencil() } else { vec![] };
        body.extend((usize::from(!body.is_empty())..nests).map(|_| generator.nest()));
        Self { seed, body }
    }

    pub fn to_c(&self) -> String {
        let seed = self.seed;
        let mut text = format!(
            "static double half{seed}(double x) {{ return x * 0.5; }}\n\
             static void bump{seed}(unsigned *cell, int by) {{ *cell = *cell * 3 + by; }}\n\
             double kernel{seed}({PARAMS}) {{\n  double s = 1;\n  unsigned c = 0;\n  int last = -1;\n"
        );
        print(&self.body, 1, &mut text);
        text.replace("half(", &format!("half{seed}(")).replace("bump(", &format!("bump{seed}("))
            + "  return s + c + last;\n}\n"
    }

    /// This kernel without one statement, in every way.
    pub fn smaller(&self) -> Vec<Self> {
        without_one(&self.body).into_iter().map(|body| Self { seed: self.seed, body }).collect()
    }

    /// The loops round one statement, tiled, permuted and marked at random.
    pub fn random_sketch(&self, random: &mut Rng) -> String {
        let (mut indices, mut block) = (vec![], &self.body);
        while let Some(Statement::Loop { index, body, .. }) = random
            .choice(block.iter().filter(|statement| matches!(statement, Statement::Loop { .. })).collect::<Vec<_>>())
        {
            (_, block) = (indices.push(*index), body);
        }
        random.shuffle(&mut indices);
        let tiled: Vec<_> = indices.iter().filter(|_| random.u8(..5) < 2).collect();
        let mut loops: Vec<_> =
            tiled.iter().map(|index| format!("for {index} by {}", pick(random, &[2, 3, 4, 8]))).collect();
        random.shuffle(&mut indices);
        loops.extend(indices.iter().map(|index| format!("for {index}")));
        let mut sketch = "...".to_owned();
        for (depth, header) in loops.iter().rev().enumerate() {
            let marks: &[_] =
                if depth == 0 { &["", "", "simd ", "simd ", "unroll "] } else { &["", "", "", "", "", "parallel "] };
            let stage = pick(random, &["a", "b", "p", "q", "g", "h"]);
            let stage = if random.u8(..8) == 0 { format!("stage {stage}\n") } else { String::new() };
            let around = if depth == 0 { "" } else { "...\n" };
            sketch = format!("{stage}{}{header} {{\n{around}{sketch}\n{around}}}", pick(random, marks));
        }
        sketch
    }
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn print(block: &[Statement], depth: usize, text: &mut String) {
    let indent = "  ".repeat(depth);
    for statement in block {
        let (head, body) = match statement {
            Statement::Simple(line) => {
                *text += &format!("{indent}{line}\n");
                continue;
            }
            Statement::Loop { header, body, .. } => (format!("for ({header})"), body),
            Statement::If { condition, body } => (format!("if ({condition})"), body),
        };
        *text += &format!("{indent}{head} {{\n");
        print(body, depth + 1, text);
        *text += &format!("{indent}}}\n");
    }
}

fn without_one(block: &[Statement]) -> Vec<Vec<Statement>> {
    let mut blocks = vec![];
    for (position, statement) in block.iter().enumerate() {
        blocks.push([&block[..position], &block[position + 1..]].concat());
        let (Statement::Loop { body, .. } | Statement::If { body, .. }) = statement else { continue };
        for smaller in without_one(body) {
            let mut block = block.to_vec();
            if let Statement::Loop { body, .. } | Statement::If { body, .. } = &mut block[position] {
                *body = smaller;
            }
            blocks.push(block);
        }
    }
    blocks
}

struct Generator<'a> {
    random: &'a mut Rng,
    /// How often a choice is one that tends to make steps illegal. Tame kernels get many steps accepted.
    wildness: f64,
    indices: Vec<&'static str>,
    scalars: Vec<String>,
    declared: usize,
    /// Loops with one header can be fused.
    last_header: Option<(&'static str, String)>,
}

impl Generator<'_> {
    fn is_wild(&mut self) -> bool {
        self.random.f64() < self.wildness
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        pick(self.random, choices)
    }

    fn nest(&mut self) -> Statement {
        let index = INDICES[self.indices.len()];
        let repeated = self.last_header.take().filter(|last| last.0 == index && self.random.u8(..4) > 0);
        let header = repeated.map_or_else(|| self.header(index), |last| last.1);
        self.indices.push(index);
        let length = pick(self.random, &[1, 1, 1, 2, 2, 3]);
        let body = self.block(length);
        self.indices.pop();
        self.last_header = Some((index, header.clone()));
        Statement::Loop { index, header, body }
    }

    /// A loop that fills a local array, and one that reads neighbouring cells of it.
    fn stencil(&mut self) -> Vec<Statement> {
        let (size, reach) = (self.pick(&["n", "m", "8"]), self.random.u8(..3));
        self.indices.push("i");
        let stages = [
            (0, format!("row[i] = {};", self.value(1))),
            (reach, format!("{} = row[i] - 3 * row[i + {reach}];", self.cell(true))),
        ];
        self.indices.pop();
        let loops = stages.map(|(margin, line)| Statement::Loop {
            index: "i",
            header: format!("int i = 0; i < {size} - {margin}; i++"),
            body: vec![Statement::Simple(line)],
        });
        [&[Statement::Simple("double row[40];".into())], &loops[..]].concat()
    }

    fn header(&mut self, i: &str) -> String {
        let (size, ty) = (self.pick(&["n", "n", "m", "m", "4", "8", "7"]), self.pick(&["int", "int", "long"]));
        let outer = self.indices.last().copied().unwrap_or("2");
        match self.random.u8(..20) {
            0 => format!("{ty} {i} = 1; {i} <= {size}; {i}++"),
            1 => format!("{ty} {i} = 1; {i} < {size} - 1; ++{i}"),
            2 => format!("{ty} {i} = {}; {i} < {size}; {i} += {}", self.random.u8(..3), self.random.u8(2..4)),
            3 => format!("{ty} {i} = {size} - 1; {i} >= 0; {i}--"),
            4 => format!("{ty} {i} = {size}; {i} > 0; {i} -= 2"),
            5 => format!("unsigned {i} = 0; {i} < (unsigned){size}; {i}++"),
            6 => format!("unsigned long {i} = {size}; {i} > 0; {i}--"),
            7 => format!("{ty} {i} = 0; {i} {} ({ty}){outer}; {i}++", self.pick(&["<", "<="])),
            8 => format!("{ty} {i} = {outer}; {i} < {size}; {i}++"),
            9 if self.is_wild() => format!("{ty} {i} = 0; {i} < {size} && {i} <= (int)(u[0] % 16); {i}++"),
            10 if self.is_wild() => format!("{ty} {i} = 0; {i} < (int)(u[1] % 8); {i}++"),
            _ => format!("{ty} {i} = 0; {i} < {size}; {i}++"),
        }
    }

    fn block(&mut self, length: usize) -> Vec<Statement> {
        let visible = self.scalars.len();
        let mut block = vec![];
        for _ in 0..length {
            if self.random.u8(..4) == 0 {
                let (ty, value) = (self.pick(&["float", "double", "double", "const double"]), self.value(1));
                self.declared += 1;
                block.push(Statement::Simple(format!("{ty} t{} = {value};", self.declared)));
                self.scalars.push(format!("{}t{}", if ty.starts_with("const") { "+" } else { "" }, self.declared));
            }
            block.push(self.statement());
        }
        if let Some(scalar) = self.scalars[visible..].last().cloned() {
            block.push(Statement::Simple(format!("{} += {scalar};", self.cell(true))));
        }
        self.scalars.truncate(visible);
        block
    }

    fn statement(&mut self) -> Statement {
        if self.random.usize(..6) < [6, 4, 2, 0][self.indices.len()] {
            return self.nest();
        }
        let i = self.index();
        if self.random.u8(..8) == 0 {
            let condition = match self.random.u8(..4) {
                0 => format!("{} > 0", self.cell(false)),
                1 => format!("{i} % 2 == 0"),
                2 => {
                    if self.is_wild() {
                        format!("{i} * {} < 7", self.index())
                    } else {
                        "n > m".into()
                    }
                }
                _ => format!("{i} != {}", self.index()),
            };
            let exit = self.is_wild().then(|| vec![Statement::Simple(self.pick(&["break;", "continue;"]).into())]);
            return Statement::If { condition, body: exit.unwrap_or_else(|| self.block(1)) };
        }
        let writable: Vec<_> = self.scalars.iter().filter(|scalar| !scalar.starts_with('+')).cloned().collect();
        let (is_wild, value) = (self.is_wild(), self.value(2));
        Statement::Simple(match (self.random.u8(..12), self.random.choice(writable)) {
            (0, _) => format!("c {} u[{i}] * 3;", self.pick(&["+=", "+=", "^=", "|="])),
            (1, _) => format!("u[{}] = u[{}] * 5 + {i};", self.subscript(i), self.subscript(i)),
            (2..=5, Some(scalar)) => format!("{scalar} {} {value};", self.pick(&["+=", "+=", "="])),
            (6, _) if is_wild => format!("s {} {value};", self.pick(&["+=", "="])),
            (7, _) if is_wild => format!("last = {i};"),
            (8, _) if is_wild => format!("bump(&u[{}], {i});", self.subscript(i)),
            (9, _) if is_wild => format!("u[{i}] += 100 / ({});", if self.random.bool() { "ld" } else { "at[0] + 1" }),
            _ => format!("{} {} {value};", self.cell(true), self.pick(&["=", "=", "+=", "-="])),
        })
    }

    fn value(&mut self, depth: usize) -> String {
        match (self.random.u8(..10), self.random.choice(self.scalars.clone())) {
            (0..=3, _) if depth > 0 => {
                let (left, right) = (self.value(depth - 1), self.value(depth - 1));
                format!("({left} {} {right})", self.pick(&["+", "-", "*", "* 0.25f +"]))
            }
            (4, Some(scalar)) => scalar,
            (5, _) if self.is_wild() => "s".into(),
            (6, _) if self.random.bool() => format!("{} * 0.125f", self.index()),
            (7, _) if self.random.u8(..3) == 0 => format!("half({})", self.cell(false)),
            _ => self.cell(false),
        }
    }

    /// Tame code writes `a`, `p` and `g` at the current iteration's own cell, and reads the other arrays.
    fn cell(&mut self, is_written: bool) -> String {
        let of_written = is_written != self.is_wild();
        let is_own = of_written && !self.is_wild();
        let (row, column) = match self.indices[..] {
            [row, column, ..] if is_own => (row, column),
            _ => (self.index(), self.index()),
        };
        let [line, flat, grid] = if of_written { ["a", "p", "g"] } else { ["b", "q", "h"] };
        let (i, j) = (self.subscript(row), self.subscript(column));
        match self.random.u8(..8) {
            0 if !of_written => format!("w[{row} + {column}]"),
            1 if self.is_wild() => format!("w[2 * {row} + {}]", self.random.u8(..2)),
            2 if self.is_wild() => format!("{line}[at[{row}]]"),
            _ if self.indices.len() == 1 && self.random.bool() => format!("{line}[{i}]"),
            0..=2 => format!("{line}[{j}]"),
            3..=4 => format!("{flat}[({i}) * ld + {j}]"),
            _ => format!("{grid}[{i}][{j}]"),
        }
    }

    fn subscript(&mut self, index: &str) -> String {
        match self.random.u8(..6) {
            0 if self.is_wild() => {
                self.pick(&["1", "(_ & 5)", "_ % (m + 1)", "_ / (m + 1)", "_ / 2"]).replace('_', index)
            }
            1..=5 if self.is_wild() => format!("{index} + {}", self.random.u8(1..3)),
            _ => index.into(),
        }
    }

    fn index(&mut self) -> &'static str {
        pick(self.random, &self.indices)
    }
}
