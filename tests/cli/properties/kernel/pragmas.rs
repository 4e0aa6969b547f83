//! Loops under the user's own pragmas, whose results do not depend on the threads.

use super::{
    Statement,
    cells::Range,
    generator::{Generator, Scalar},
    values::Value,
};
use std::mem;

pub const OPENMP: &str = "the user's OpenMP";

/// The iterations of a loop that run at once. Each writes only cells of `a` and rows of `g` at its own index.
pub struct Team {
    pub index: String,
    /// Lanes cannot take a lock.
    is_lanes: bool,
    reduces: bool,
}

impl Generator<'_> {
    pub fn nest_with_pragma(&mut self) -> Statement {
        let choice = self.random.u8(..10);
        if choice == 0 {
            self.features.insert("other pragmas");
            let header = self.header(true);
            return self.repeat(header, Self::any_block).under("GCC unroll 2");
        }
        self.features.insert(OPENMP);
        match choice {
            1..=3 => self.shared_loop("omp parallel for"),
            4 => self.shared_loop("omp parallel for schedule(dynamic)"),
            5..=6 => self.shared_loop("omp simd"),
            7..=8 => self.region(),
            _ => self.region_of_one_thread(),
        }
    }

    fn region(&mut self) -> Statement {
        let mut body = vec![self.shared_loop("omp for")];
        if self.one_in(3) {
            body.push(Statement::simple("s += w[0];").under("omp single"));
        }
        if self.random.bool() {
            let directive = self.pick(&["omp for", "omp for nowait"]);
            body.push(self.shared_loop(directive));
        }
        Statement::block("", body).under("omp parallel")
    }

    /// Any code may stand here. What it tests is that `m` and `c` are other variables inside.
    fn region_of_one_thread(&mut self) -> Statement {
        self.habits.pragmas = false;
        let body = vec![Statement::simple("m /= 2;"), self.nest()];
        self.habits.pragmas = true;
        let clause = self.pick(&["reduction(+ : c)", "firstprivate(c)", "firstprivate(s)"]);
        Statement::block("", body).under(&format!("omp parallel num_threads(1) firstprivate(m) {clause}"))
    }

    fn shared_loop(&mut self, directive: &str) -> Statement {
        let (is_lanes, is_combined) = (directive == "omp simd", directive.contains("parallel"));
        let mut pragma = directive.to_owned();
        // The value is unspecified if no iteration runs.
        let keeps_last = !directive.ends_with("nowait") && self.one_in(5);
        let has_private = (is_lanes || is_combined) && self.one_in(3);
        // Each thread of a region evaluates the header.
        let thread_locals = mem::take(&mut self.habits.thread_locals);
        let header = if keeps_last { self.header_up_to("7", true) } else { self.header(true) };
        self.habits.thread_locals = thread_locals;
        let team = Team { index: header.value.clone(), is_lanes, reduces: self.random.bool() };
        let outer = self.scalars.clone();
        self.scalars.iter_mut().for_each(|scalar| scalar.is_writable = false);
        if let Some(scalar) = outer.last().filter(|_| is_combined) {
            pragma += &format!(" firstprivate({})", scalar.value.text);
        }
        for (is_wanted, clause) in
            [(team.reduces, " reduction(+ : c)"), (keeps_last, " lastprivate(last)"), (has_private, " private(s)")]
        {
            pragma += if is_wanted { clause } else { "" };
        }
        self.team = Some(team);
        let statement = self.repeat(header.clone(), |this| {
            let mut body = vec![];
            if has_private {
                body.push(Statement::simple(format!("s = {};", this.value(1, Range::Real).text)));
                this.scalars.push(Scalar { value: Value::new("s", Range::Real), is_writable: true });
            }
            body.extend(this.any_block());
            if has_private {
                let cell = this.cell(true);
                body.push(this.assign(&cell, "+=", Value::new("s", Range::Real)));
            }
            body.extend(keeps_last.then(|| Statement::simple(format!("last = {};", header.value))));
            body
        });
        (self.team, self.scalars) = (None, outer);
        statement.under(&pragma)
    }

    /// An update of integers that iterations share. One nest uses atomics and locks on different cells.
    pub fn shared_update(&mut self) -> Statement {
        let (i, Team { is_lanes, reduces, .. }) = (self.index(), self.team.as_ref().expect("inside a shared loop"));
        match (*is_lanes, *reduces) {
            (is_lanes, true) if is_lanes || self.random.bool() => Statement::simple(format!("c += at[{i}] * 3u;")),
            (true, _) => {
                let cell = self.cell(true);
                self.assign(&cell, "+=", Value::new(i, Range::Bits(6)))
            }
            _ if self.random.bool() => Statement::simple(format!("u[at[{i}] % 4] += {i};")).under("omp atomic"),
            _ => Statement::block("", vec![Statement::simple(format!("u[4 + at[{i}] % 4] += {i};"))])
                .under("omp critical"),
        }
    }
}
