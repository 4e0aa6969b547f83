//! The loops that need a normal form before other steps can take them, and tables of row pointers.

use super::{Statement, generator::Generator, values::Value};

impl Generator<'_> {
    /// In a block, since it declares variables.
    pub fn idiom(&mut self) -> Statement {
        let body = match self.random.u8(..12) {
            0 => self.last_value(),
            1 => self.swapping(),
            2 => self.scratch(),
            3 => self.search(),
            4 => self.largest_change(),
            5 => vec![self.shared_sweeps()],
            6 => vec![self.walk()],
            7 => self.copies(),
            8 => self.tallies(),
            9 => self.tests_of_the_index(),
            _ => self.tables(),
        };
        Statement::block("", body)
    }

    fn last_value(&mut self) -> Vec<Statement> {
        let (ty, range) = self.cells[2].number;
        let kept = Value::new("kept", range);
        let nest = self.sweep(|this, i, j| {
            let (value, cell) = (this.value(1, range), this.matrix(true, i, j));
            vec![
                this.assign(&kept, "=", value),
                this.assign(&cell, "+=", kept.clone()),
                Statement::simple(format!("last = {j};")),
            ]
        });
        vec![Statement::simple(format!("{ty} kept = 1;")), nest, Statement::simple("s += kept;")]
    }

    fn swapping(&mut self) -> Vec<Statement> {
        let size = self.pick(&["m", "5"]);
        let steps = self.counted(size, |this| {
            let sweep = this.counted("n - 1", |this| {
                let (cell, left, right) = (this.line("to", "j"), this.line("from", "j"), this.line("from", "j + 1"));
                vec![this.assign(&cell, "=", this.combine(left, "-", right))]
            });
            vec![sweep, Statement::simple("__typeof__(from) spare = from; from = to; to = spare;")]
        });
        let after = self.pick(&["c += to == a;", "c++;"]);
        vec![Statement::simple("__typeof__(&a[0]) to = a, from = b;"), steps, Statement::simple(after)]
    }

    fn scratch(&mut self) -> Vec<Statement> {
        let is_static = self.one_in(3);
        let ((ty, range), name) =
            if is_static { (super::cells::DOUBLE, "spare$") } else { (self.cells[2].number, "line") };
        let line = |index: &str| Value::new(format!("{name}[{index}]"), range);
        // The first cell may be left from the iteration before.
        let (first, read) = (self.pick(&["0", "0", "0", "1"]), self.pick(&["j", "m - 1 - j"]));
        let rows = self.counted("n", |this| {
            let header = this.header_of(&format!("for (int @ = {first}; @ < m; @++)"), "@");
            let fill = this.repeat(header, |this| {
                let value = this.value(1, range);
                vec![this.assign(&line("j"), "=", value)]
            });
            let empty = this.counted("m", |this| {
                let cell = this.matrix(true, "i", "j");
                vec![this.assign(&cell, "=", line(read))]
            });
            vec![fill, empty]
        });
        match self.random.bool() {
            _ if is_static => vec![rows],
            true => vec![Statement::simple(format!("{ty} line[40] = {{0}};")), rows],
            false => {
                let allocation = format!("{ty} *line = malloc(40 * sizeof({ty})); line[0] = 0;");
                vec![Statement::simple(allocation), rows, Statement::simple("free(line);")]
            }
        }
    }

    /// Long enough for blocks, with many ties and zeros of both signs.
    fn search(&mut self) -> Vec<Statement> {
        let (ty, value) = super::pick(
            self.random,
            &[("float", "w[e & 7] * (e % 37 == 3)"), ("int", "(int)(u[e & 7] % 9) * (e % 101)")],
        );
        let (comparison, count) = (self.pick(&["<", "<=", ">", ">="]), self.pick(&["500", "40 * n"]));
        let better =
            Statement::block(format!("if (own {comparison} best)"), vec![Statement::simple("best = own; last = e;")]);
        let body = vec![Statement::simple(format!("{ty} own = {value};")), better];
        let search = Statement::block(format!("for (int e = 1; e < {count}; e++)"), body);
        vec![Statement::simple(format!("{ty} best = 0;")), search, Statement::simple("s *= best;")]
    }

    fn largest_change(&mut self) -> Vec<Statement> {
        let own = self.pick(&["fabsf(w[@] - w[#])", "w[@] * w[#]"]);
        let update = self.pick(&["if (own > most) most = own;", "most = fmaxf(most, own);"]);
        let nest = self.sweep(|_, i, j| {
            let own = own.replace('@', i).replace('#', j);
            vec![Statement::simple(format!("float own = {own};")), Statement::simple(update)]
        });
        vec![Statement::simple("float most = 0.5f;"), nest, Statement::simple("s += most;")]
    }

    /// Runs of cells that are cleared and copied. Some have gaps, or overlap.
    fn copies(&mut self) -> Vec<Statement> {
        let (value, cleared) = (self.pick(&["0", "0", "1"]), self.pick(&["i", "i + 1", "m - 1 - i"]));
        let (from, copied) = (self.pick(&["a", "b", "b"]), self.pick(&["i", "i + 1", "n - 1 - i"]));
        let clear =
            self.counted("m", |this| vec![Statement::simple(format!("{} = {value};", this.line("b", cleared).text))]);
        let copy = self.counted("n", |this| {
            let (cell, source) = (this.line("a", "i"), this.line(from, copied));
            vec![Statement::simple(format!("{} = {};", cell.text, source.text))]
        });
        vec![clear, copy]
    }

    /// Extrema and sums in the fields of a table.
    fn tallies(&mut self) -> Vec<Statement> {
        let (comparison, added) = (self.pick(&["<", "<=", ">", ">="]), self.pick(&["own", "own", "tally[0].best"]));
        let best = self.pick(&["if (own # @.best) @.best = own;", "@.best = @.best # own ? @.best : own;"]);
        let nest = self.over("n", |_, i| {
            let cell = format!("tally[u[{i} & 7] % 3]");
            vec![
                Statement::simple(format!("short own = (short)(u[({i} + 1) & 7] % 201) - 100;")),
                Statement::simple(best.replace('@', &cell).replace('#', comparison)),
                Statement::simple(format!("{cell}.sum += {added};")),
            ]
        });
        let table = Statement::simple("struct tally$ { short best; int sum; } tally[3] = {{0, 0}, {-7, 1}, {9, 2}};");
        let result = "for (int e = 0; e < 3; e++) u[e] = (unsigned)(tally[e].best * 4096 + tally[e].sum);";
        vec![table, nest, Statement::simple(result)]
    }

    /// Some are decided by the range, and one repeats the value of a constant.
    fn tests_of_the_index(&mut self) -> Vec<Statement> {
        let tests = ["@ >= 0", "@ < 0", "@ > 0", "@ + 1 <= n", "@ + 1 < n", "@ == n", "(unsigned)@ - 1 < (unsigned)n"];
        let (first, second) = (self.pick(&tests), self.pick(&tests));
        vec![self.over("n", |_, i| {
            let (first, second, cell) = (first.replace('@', i), second.replace('@', i), format!("u[{i} & 7]"));
            vec![
                Statement::simple(format!("const unsigned own = {cell} * 3u;")),
                Statement::simple(format!("if ({first}) u[0] += own; else u[1] ^= own;")),
                Statement::simple(format!("if ({second}) c += (int)({cell} * 3u % 5);")),
            ]
        })]
    }

    fn shared_sweeps(&mut self) -> Statement {
        self.features.insert(super::pragmas::OPENMP);
        let mut shared = |to: &str, from: &str| {
            let nest = self.counted("n", |this| {
                vec![this.counted("m", |this| {
                    let (cell, value) = (this.grid(to, "i", "j"), this.grid(from, "j", "i"));
                    vec![this.assign(&cell, "+=", value)]
                })]
            });
            nest.under("omp for")
        };
        Statement::block("#pragma omp parallel\n ", vec![shared("g", "h"), shared("h", "g")])
    }

    /// Rows in another order, of which some may be the same.
    fn tables(&mut self) -> Vec<Statement> {
        let table = |name: &str, grid: &str, period: usize| {
            Statement::simple(format!(
                "__typeof__(&{grid}[0][0]) {name}[40]; rows$({name}, {grid}, sizeof *{grid}, n > m ? n : m, {period});"
            ))
        };
        let tables = [table("to", "g", super::pick(self.random, &[40, 40, 40, 5])), table("from", "h", 40)];
        let has_sum = self.random.bool();
        let nest = self.sweep(|this, i, j| {
            let cell = this.grid("to", i, j);
            let add = |this: &mut Self, k: &str| {
                let (left, right) = (this.grid("from", i, k), this.grid("from", k, j));
                vec![this.assign(&cell, "+=", this.combine(left, "*", right))]
            };
            if has_sum { vec![this.over("n", add)] } else { add(this, j) }
        });
        tables.into_iter().chain([nest]).collect()
    }
}
