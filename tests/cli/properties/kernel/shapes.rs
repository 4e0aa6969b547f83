//! The nests that people write, which random statements seldom form: products, stencils and pipelines.

use super::{Statement, cells::Range, generator::Generator, values::Value};

impl Generator<'_> {
    /// A loop that fills a local array, and one that reads neighbouring cells of it.
    pub fn stencil(&mut self) -> Vec<Statement> {
        let (size, reach) = (self.pick(&["n", "m", "8"]), self.random.u8(..3));
        let (ty, range) = self.cells[0].number;
        let row = |index: &str| Value::new(format!("row[{index}]"), range);
        let fill = self.counted(size, |this| {
            let value = this.value(1, range);
            vec![this.assign(&row("i"), "=", value)]
        });
        let read = self.counted(&format!("{size} - {reach}"), |this| {
            let (cell, value) = (this.cell(true), this.combine(row("i"), "-", row(&format!("i + {reach}"))));
            vec![this.assign(&cell, "=", value)]
        });
        vec![Statement::simple(format!("{ty} row[40];")), fill, read]
    }

    pub fn classic(&mut self) -> Vec<Statement> {
        match self.random.u8(..11) {
            8 => vec![self.walk()],
            9..=10 => vec![self.branches()],
            0..=2 => vec![self.product()],
            3 => vec![self.sweep(Self::matrix_by_vector)],
            4..=5 => vec![self.sweep(Self::map)],
            6 => vec![self.steps_in_time()],
            _ => self.pipeline(),
        }
    }

    pub fn counted(&mut self, size: &str, body: impl FnOnce(&mut Self) -> Vec<Statement>) -> Statement {
        let header = self.header_of(&format!("for (int @ = 0; @ < {size}; @++)"), "@");
        self.repeat(header, body)
    }

    pub fn over(&mut self, usual: &'static str, body: impl FnOnce(&mut Self, &str) -> Vec<Statement>) -> Statement {
        let size = if self.one_in(4) { self.size() } else { usual };
        let header = self.header_up_to(size, false);
        self.repeat(header.clone(), |this| body(this, &header.value))
    }

    pub fn sweep(&mut self, body: impl FnOnce(&mut Self, &str, &str) -> Vec<Statement>) -> Statement {
        self.over("n", |this, i| vec![this.over("m", |this, j| body(this, i, j))])
    }

    /// A cell of one of the two matrices that are written, or of those that are read.
    pub fn matrix(&mut self, is_written: bool, row: &str, column: &str) -> Value {
        let (row, column) = if self.one_in(4) { (column, row) } else { (row, column) };
        let [flat, grid] = if is_written { ["p", "g"] } else { ["q", "h"] };
        if self.random.bool() { self.flat(flat, row, column) } else { self.grid(grid, row, column) }
    }

    fn product(&mut self) -> Statement {
        self.sweep(|this, i, j| {
            let (cell, (ty, range)) = (this.matrix(true, i, j), this.cells[2].number);
            let has_scalar = this.random.bool();
            let sum = if has_scalar { Value::new("sum", range) } else { cell.clone() };
            let terms = this.over("n", |this, k| {
                let (left, right) = (this.matrix(false, i, k), this.matrix(false, k, j));
                vec![this.assign(&sum, "+=", this.combine(left, "*", right))]
            });
            match has_scalar {
                true => vec![Statement::simple(format!("{ty} sum = 0;")), terms, this.assign(&cell, "=", sum)],
                false => vec![terms],
            }
        })
    }

    fn matrix_by_vector(&mut self, i: &str, j: &str) -> Vec<Statement> {
        let (cell, left, right) = (self.line("a", i), self.matrix(false, i, j), self.line("b", j));
        vec![self.assign(&cell, "+=", self.combine(left, "*", right))]
    }

    fn map(&mut self, i: &str, j: &str) -> Vec<Statement> {
        let cell = self.matrix(true, i, j);
        let value = self.value(2, cell.range);
        let checksum = self.one_in(3).then(|| Statement::simple(format!("c += u[{j}];")));
        [self.assign(&cell, "=", value)].into_iter().chain(checksum).collect()
    }

    /// Pointers and a counter that advance along two lines.
    pub fn walk(&mut self) -> Statement {
        let start = "__typeof__(&a[0]) to = a; __typeof__(&b[0]) from = b; int left = n, at = 0;";
        let header = self.pick(&[
            "while (left--)",
            "while (left-- > 0)",
            "for (int e = 0; e < n; e++, left--)",
            "for (; left > 0; left--)",
            "for (; left >= 2; left -= 2)",
            "while ((left -= 3) >= 0)",
            "do",
        ]);
        let (written, read) = (self.pick(&["*to++", "to[at++]"]), self.pick(&["*from++", "from[left > 0]"]));
        let body = vec![Statement::simple(format!("{written} = {read};"))];
        let end = if header == "do" { "while (--left); " } else { "" };
        let last = Statement::simple(format!("{end}{}", self.pick(&["c += left + at;", "(void)at;"])));
        Statement::block("if (n > 0)", vec![Statement::simple(start), Statement::block(header, body), last])
    }

    /// Independent iterations that branch and loop on their data.
    pub fn branches(&mut self) -> Statement {
        self.over("n", |this, i| {
            let (cell, other) = (this.line("a", i), this.line("b", i));
            let update = |this: &mut Self| {
                let value = this.value(1, cell.range);
                let value = this.combine(value, "-", other.clone());
                this.assign(&cell, "=", value)
            };
            let jump = this.pick(&["break;", "continue;", "(void)0;"]);
            let leave = Statement::block(format!("if ({} > {})", cell.text, other.text), vec![Statement::simple(jump)]);
            let inner = Statement::block(format!("for (int e = {i} & 1; e < 3; e++)"), vec![leave, update(this)]);
            let (yes, no) = (vec![update(this), inner], vec![update(this)]);
            vec![
                Statement::block(format!("if ({} > 1)", other.text), yes),
                Statement::block(format!("if ({i} % 3 == 0)"), no),
            ]
        })
    }

    fn steps_in_time(&mut self) -> Statement {
        let size = self.pick(&["4", "m"]);
        self.counted(size, |this| {
            let stage = |(to, from)| {
                this.counted("n", |this| {
                    vec![this.counted("m", |this| {
                        let (above, below) = (this.grid(from, "j", "k + 1"), this.grid(from, "j + 2", "k"));
                        let (cell, sum) = (this.grid(to, "j + 1", "k + 1"), this.combine(above, "+", below));
                        vec![this.assign(&cell, "=", this.scaled(sum, cell.range == Range::Real))]
                    })]
                })
            };
            [("g", "h"), ("h", "g")].map(stage).into()
        })
    }

    fn pipeline(&mut self) -> Vec<Statement> {
        let (ty, range) = self.cells[2].number;
        let between = |row: &str| Value::new(format!("between[({row}) * m + j]"), range);
        let fill = self.counted("n", |this| {
            vec![this.counted("m", |this| {
                let value = this.value(1, range);
                vec![this.assign(&between("i"), "=", value)]
            })]
        });
        let read = self.counted("n - 1", |this| {
            vec![this.counted("m", |this| {
                let cell = this.matrix(true, "i", "j");
                vec![this.assign(&cell, "=", this.combine(between("i"), "-", between("i + 1")))]
            })]
        });
        let allocation = Statement::simple(format!("{ty} *between = malloc(sizeof({ty}) * n * m);"));
        vec![allocation, fill, read, Statement::simple("free(between);")]
    }
}
