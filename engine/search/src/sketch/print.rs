//! Sketches as text that parses to the same sketch.

use super::{
    By, For, Form, Item, Pattern, Rewriting, Sketch, Verb,
    parse_pattern::{LEVELS, PREFIXES},
};
use std::fmt::{Display, Formatter, Result};

impl Display for Sketch {
    fn fmt(&self, f: &mut Formatter) -> Result {
        if let Some((name, _)) = &self.function {
            writeln!(f, "function {name}\n")?;
        }
        self.values.iter().try_for_each(|(name, value)| writeln!(f, "when {name} == {value}"))?;
        if self.spares_small_calls {
            writeln!(f, "when worthwhile\n")?;
        }
        for (position, guide) in self.guides.iter().enumerate() {
            if position > 0 {
                writeln!(f, "\nthen\n")?;
            }
            if let Some(target) = &guide.at {
                writeln!(f, "at {}", target.text())?;
            }
            for item in &guide.items {
                write_item(f, item, 0)?;
                writeln!(f)?;
            }
        }
        Ok(())
    }
}

fn write_item(f: &mut Formatter, item: &Item, depth: usize) -> Result {
    write!(f, "{}", item.form)?;
    for (position, block) in item.blocks().into_iter().enumerate() {
        match &item.form {
            _ if position == 0 => {}
            Form::If { .. } if block.is_empty() => break,
            Form::If { .. } => write!(f, " else")?,
            _ => write!(f, " or")?,
        }
        match block {
            [] => write!(f, " {{ }}")?,
            [only] if only.blocks().is_empty() => write!(f, " {{ {} }}", only.form)?,
            _ => {
                write!(f, " {{")?;
                for item in block {
                    write!(f, "\n{}", "  ".repeat(depth + 1))?;
                    write_item(f, item, depth + 1)?;
                }
                write!(f, "\n{}}}", "  ".repeat(depth))?;
            }
        }
    }
    Ok(())
}

/// The form without its blocks.
impl Display for Form {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::For(header) => write!(f, "{header}"),
            Self::Stage { var, along, copy } => {
                write!(f, "stage {var}")?;
                if !along.is_empty() {
                    write!(f, " along {}", joined(along))?;
                }
                copy.iter().try_for_each(|copy| write!(f, " as {copy}"))
            }
            Self::Store { var, array } => write!(f, "store {var} in {array}"),
            Self::Stages(Verb::Inline, arrays) => write!(f, "inline {}", joined(arrays)),
            Self::Stages(Verb::Separate(columns), arrays) => write!(f, "separate {} as {columns}", joined(arrays)),
            Self::Stages(Verb::Store, arrays) => write!(f, "store {}", joined(arrays)),
            Self::Stages(Verb::Compute(_), arrays) => write!(f, "compute {}", joined(arrays)),
            Self::Statement(pattern) => write!(f, "{pattern};"),
            Self::If { condition, .. } => write!(f, "if ({condition})"),
            Self::While { condition, .. } => write!(f, "while ({condition})"),
            Self::Rewriting(Rewriting::Normalize) => write!(f, "normalize"),
            Self::Rewriting(Rewriting::Borders) => write!(f, "borders"),
            Self::Rewriting(Rewriting::Unswitch) => write!(f, "unswitch"),
            Self::Rewriting(Rewriting::Planes(arrays)) => write!(f, "planes {}", joined(arrays)),
            Self::Open => write!(f, "..."),
            Self::Contains(_) => write!(f, "contains"),
            Self::Either(_) => write!(f, "either"),
        }
    }
}

impl Display for For {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let words = self.words;
        for (is_set, word) in [
            (words.parallel, "parallel"),
            (words.simd, "simd"),
            (words.unroll, "unroll"),
            (words.skew, "skew"),
            (words.split, "split"),
            (words.trapezoid, "trapezoid"),
            (words.prefetch, "prefetch"),
        ] {
            if is_set {
                write!(f, "{word} ")?;
            }
        }
        write!(f, "for {}", self.index.as_deref().unwrap_or("_"))?;
        match &self.by {
            By::Size(1) => Ok(()),
            By::Size(size) => write!(f, " by {size}"),
            By::OneOf(sizes) => write!(f, " by {{{}}}", joined(sizes)),
            By::Any => write!(f, " by ?"),
        }
    }
}

fn joined(items: &[impl Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

const PREFIX: usize = LEVELS.len() + 1;
const SUFFIX: usize = PREFIX + 1;

impl Pattern {
    fn tightness(&self) -> usize {
        match self {
            Self::Set(..) | Self::Conditional(..) => 0,
            Self::Binary(op, ..) => LEVELS.iter().position(|ops| ops.contains(op)).map_or(0, |level| level + 1),
            Self::Unary(..) | Self::Deref(_) | Self::AddressOf(_) | Self::Cast(..) => PREFIX,
            _ => SUFFIX,
        }
    }

    fn at_least(&self, tightness: usize) -> String {
        if self.tightness() < tightness { format!("({self})") } else { self.to_string() }
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Any => write!(f, "_"),
            Self::Name(text) | Self::Literal(text) => write!(f, "{text}"),
            Self::Index(base, index) => write!(f, "{}[{index}]", base.at_least(SUFFIX)),
            Self::Field(record, name) => write!(f, "{}.{name}", record.at_least(SUFFIX)),
            Self::Call(callee, arguments) => write!(f, "{}({})", callee.at_least(SUFFIX), joined(arguments)),
            Self::Deref(operand) => write!(f, "*{}", operand.at_least(SUFFIX)),
            Self::AddressOf(operand) => write!(f, "&{}", operand.at_least(SUFFIX)),
            Self::Cast(ty, operand) => write!(f, "({ty}){}", operand.at_least(PREFIX)),
            Self::Unary(op, operand) => {
                let symbol = PREFIXES.iter().find(|(_, other)| other == op).map_or("", |(symbol, _)| symbol);
                write!(f, "{symbol}{}", operand.at_least(SUFFIX))
            }
            Self::Binary(op, left, right) => {
                let own = self.tightness();
                write!(f, "{} {} {}", left.at_least(own), op.symbol(), right.at_least(own + 1))
            }
            Self::Conditional(condition, yes, no) => write!(f, "{} ? {yes} : {no}", condition.at_least(1)),
            Self::Set(place, op, value) => {
                write!(f, "{} {}= {value}", place.at_least(1), op.map_or("", |op| op.symbol()))
            }
            Self::Return(None) => write!(f, "return"),
            Self::Return(Some(value)) => write!(f, "return {value}"),
            Self::Break => write!(f, "break"),
            Self::Continue => write!(f, "continue"),
        }
    }
}
