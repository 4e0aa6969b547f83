//! Random expressions, which neither overflow nor convert a real number to an integer.

use super::{Statement, cells::Range, generator::Generator, pick};

#[derive(Clone)]
pub struct Value {
    pub text: String,
    pub range: Range,
}

impl Value {
    pub fn new(text: impl Into<String>, range: Range) -> Self {
        Self { text: text.into(), range }
    }

    /// A value that can be stored in a variable of that range.
    pub fn fitted(self, range: Range) -> Self {
        match self.range == Range::Real && range != Range::Real {
            true => Self::new(format!("({} > 0)", self.text), Range::Bits(1)),
            false => self,
        }
    }

    fn unsigned(self) -> Self {
        if self.range == Range::Wraps { self } else { Self::new(format!("(unsigned){}", self.text), Range::Wraps) }
    }
}

impl Generator<'_> {
    /// `None` if the operation could overflow.
    fn range_of(&self, left: Range, operator: &str, right: Range) -> Option<Range> {
        let bits = match (left, right) {
            (Range::Real, _) | (_, Range::Real) => return Some(Range::Real),
            (Range::Bits(left), Range::Bits(right)) if operator.starts_with('*') => left + right,
            (Range::Bits(left), Range::Bits(right)) => left.max(right) + 1,
            _ => return None,
        };
        (bits <= 30 || self.build.has("-fwrapv")).then_some(Range::Bits(bits))
    }

    pub fn combine(&self, left: Value, operator: &str, right: Value) -> Value {
        let (range, left, right) = match self.range_of(left.range, operator, right.range) {
            Some(range) => (range, left, right),
            None => (Range::Wraps, left.unsigned(), right.unsigned()),
        };
        Value::new(format!("({} {operator} {})", left.text, right.text), range)
    }

    pub fn assign(&self, target: &Value, operator: &str, value: Value) -> Statement {
        let value = value.fitted(target.range);
        let is_safe = operator == "=" || self.range_of(target.range, operator, value.range).is_some();
        let value = if is_safe { value } else { value.unsigned() };
        Statement::simple(format!("{} {operator} {};", target.text, value.text))
    }

    /// A value for a variable of the range `wanted`.
    pub fn value(&mut self, depth: usize, wanted: Range) -> Value {
        let is_real = wanted == Range::Real;
        let value = match (self.random.u8(..11), self.random.choice(self.scalars.clone())) {
            (0..=3, _) if depth > 0 => {
                let (left, right) = (self.value(depth - 1, wanted), self.value(depth - 1, wanted));
                match self.pick(&["+", "-", "*", "scale"]) {
                    "scale" => self.combine(self.scaled(left, is_real), "+", right),
                    operator => self.combine(left, operator, right),
                }
            }
            (4, Some(scalar)) => scalar.value,
            (5, _) if self.is_wild() => Value::new("s", Range::Real),
            (6, _) if self.random.bool() => {
                let index = Value::new(self.index(), Range::Bits(6));
                self.scaled(index, is_real)
            }
            (7, _) if is_real && self.one_in(3) => Value::new(format!("half$({})", self.cell(false).text), Range::Real),
            (8..=10, _) if is_real && self.habits.math => {
                let call =
                    self.pick(&["sqrt(fabs(_ + 0.5))", "sqrtf(fabsf(_ + 0.5f))", "expf(-sqrtf(fabsf(_ + 0.5f)))"]);
                Value::new(call.replace('_', &self.cell(false).text), Range::Real)
            }
            (8, _) if is_real && self.habits.macros => {
                Value::new(format!("SQUARE$({} + 0.5f)", self.cell(false).text), Range::Real)
            }
            (9, _) if self.wants_thread_local() => Value::new(format!("own_cells[{}]", self.index()), Range::Real),
            _ => self.cell(false),
        };
        value.fitted(wanted)
    }

    /// For an integer this is the identity, unless the product wraps.
    pub fn scaled(&self, value: Value, is_real: bool) -> Value {
        if is_real {
            return self.combine(value, "*", Value::new("0.25f", Range::Real));
        }
        let product = self.combine(value, "*", Value::new("256", Range::Bits(8)));
        Value::new(format!("({} / 256)", product.text), product.range)
    }

    /// Tame code writes `a`, `p` and `g` at the current iteration's own cell, and reads the other arrays.
    pub fn cell(&mut self, is_written: bool) -> Value {
        if let Some(own) = self.team.as_ref().filter(|_| is_written).map(|team| team.index.clone()) {
            // The rows of `p` overlap in some calls.
            let column = self.index();
            return if self.random.bool() { self.line("a", &own) } else { self.grid("g", &own, &column) };
        }
        let of_written = is_written != self.is_wild();
        let is_own = of_written && !self.is_wild();
        let (row, column) = match &self.loops[..] {
            [row, column, ..] if is_own => (row.value.clone(), column.value.clone()),
            _ => (self.index(), self.index()),
        };
        let [line, flat, grid] = if of_written { ["a", "p", "g"] } else { ["b", "q", "h"] };
        let (i, j) = (self.subscript(&row), self.subscript(&column));
        match self.random.u8(..8) {
            0 if !is_written => Value::new(format!("w[{row} + {column}]"), Range::Real),
            1 if self.is_wild() => {
                let strided = format!("{flat}[2 * {row} + {}]", self.random.u8(..2));
                self.number_in(1, strided)
            }
            2 if self.is_wild() => self.line(line, &format!("at[{row}]")),
            _ if self.loops.len() == 1 && self.random.bool() => self.line(line, &i),
            0..=2 => self.line(line, &j),
            3..=4 => self.flat(flat, &i, &j),
            _ => self.grid(grid, &i, &j),
        }
    }

    pub fn line(&mut self, array: &str, index: &str) -> Value {
        self.number_in(0, format!("{array}[{index}]"))
    }

    pub fn flat(&mut self, array: &str, row: &str, column: &str) -> Value {
        let offset =
            if self.habits.macros { format!("AT$({row}, {column})") } else { format!("({row}) * ld + {column}") };
        self.number_in(1, format!("{array}[{offset}]"))
    }

    pub fn grid(&mut self, array: &str, row: &str, column: &str) -> Value {
        self.number_in(2, format!("{array}[{row}][{column}]"))
    }

    fn number_in(&mut self, family: usize, cell: String) -> Value {
        let cells = self.cells[family];
        self.features.extend(cells.features());
        Value::new(cell + cells.field(self.random), cells.number.1)
    }

    pub fn subscript(&mut self, index: &str) -> String {
        match self.random.u8(..6) {
            0 if self.is_wild() => {
                self.pick(&["1", "(_ & 5)", "_ % (m + 1)", "_ / (m + 1)", "_ / 2"]).replace('_', index)
            }
            // One if `char` is unsigned, and else zero.
            1 if self.habits.unusual_types && self.is_wild() => format!("{index} + ('\\xff' + 1) / 256"),
            1..=5 if self.is_wild() => format!("{index} + {}", self.random.u8(1..3)),
            _ => index.into(),
        }
    }

    /// The value that one of the enclosing loops stands for.
    pub fn index(&mut self) -> String {
        pick(self.random, &self.loops).value
    }
}
