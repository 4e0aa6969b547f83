//! A footprint as the text of a formula.

use super::footprint::{Footprint, Interval, Matrix};
use crate::{Poly, Symbol, contracts::cells::Hop};
use optitrust_ast::{Kind, Term, Type, fresh_name};

pub(super) struct Speller<'a> {
    /// The indices of a formula do not take the names of its variables.
    pub function: &'a Term,
    pub show: &'a dyn Fn(&Term) -> String,
}

impl Speller<'_> {
    /// `root` is another name for the pointer.
    pub fn formula(&self, footprint: &Footprint, root: Option<&str>) -> Option<String> {
        // The pointer that a C++ reference stands for is written `&name`.
        let spelled = || footprint.root.var().map(|var| (self.show)(&Term::read(var)));
        let mut place = root.map(str::to_owned).or_else(spelled)?;
        let (mut matrices, mut groups) = (footprint.matrices.iter(), vec![]);
        for (position, hop) in footprint.hops.iter().enumerate() {
            let next = footprint.hops.get(position + 1);
            match hop {
                Hop::Cell => {
                    let matrix = matrices.next()?;
                    if let Some(shape) = self.whole(matrix).filter(|_| next.is_none()) {
                        return Some(format!("{}{place} ~> {shape}", joined(&groups)));
                    }
                    let subscripts = self.subscripts(matrix, &mut groups)?;
                    place = match (place.strip_prefix('&'), &*subscripts, next) {
                        (Some(object), "[0]", _) => object.into(),
                        (Some(_), ..) => format!("({place}){subscripts}"),
                        (None, "[0]", Some(Hop::Field(..))) => place + "->",
                        (None, ..) => place + &subscripts,
                    };
                }
                Hop::Field(name, _) => place += &format!("{}{name}", if place.ends_with("->") { "" } else { "." }),
                Hop::Load => {}
            }
        }
        Some(format!("{}&{place} ~> Cell", joined(&groups)))
    }

    /// `Matrix2(m, n)`, if the box starts at the pointer and has whole rows.
    fn whole(&self, Matrix { intervals, rows, is_declared }: &Matrix) -> Option<String> {
        let lengths: Vec<&Poly> = intervals.iter().map(Interval::length).collect::<Option<_>>()?;
        if lengths.len() > 4 || !lengths[1..].iter().copied().eq(rows) {
            return None;
        }
        let lengths: Vec<String> = lengths.into_iter().map(|length| self.value(length)).collect::<Option<_>>()?;
        Some(if lengths == ["1"] && !is_declared {
            "Cell".into()
        } else {
            format!("Matrix{}({})", lengths.len(), lengths.join(", "))
        })
    }

    /// The brackets that lead to a cell of the box. Each index that they use is added to `groups`, with its range.
    fn subscripts(&self, matrix: &Matrix, groups: &mut Vec<(String, String)>) -> Option<String> {
        let mut subscripts = vec![];
        for interval in &matrix.intervals {
            subscripts.push(match interval.only_value() {
                Some(value) => self.value(value)?,
                None => {
                    let index = self.index(groups);
                    let (start, stop) = (self.extreme(&interval.starts, ">")?, self.extreme(&interval.stops, "<")?);
                    groups.push((index.clone(), format!("{start}..{stop}")));
                    index
                }
            });
        }
        if matrix.is_declared {
            return Some(format!("[{}]", subscripts.join("][")));
        }
        let mut offset = subscripts[0].clone();
        for (subscript, row) in subscripts[1..].iter().zip(&matrix.rows) {
            offset = format!("{} * {} + {subscript}", bracketed(offset), bracketed(self.value(row)?));
        }
        Some(format!("[{}]", offset.replace(" + -", " - ").trim_end_matches(" + 0")))
    }

    fn index(&self, groups: &[(String, String)]) -> String {
        let terms = || self.function.descendants();
        let is_taken = |name: &str| {
            groups.iter().any(|(index, _)| index == name)
                || terms().any(|term| term.declared().iter().chain(term.as_var()).any(|var| var.name() == name))
        };
        let free = ["i", "j", "k", "u", "v", "w"].into_iter().find(|name| !is_taken(name));
        free.map_or_else(|| fresh_name("u", is_taken), str::to_owned)
    }

    /// A formula cannot call `min` or `max`.
    fn extreme(&self, bounds: &[Poly], comparison: &str) -> Option<String> {
        let first = self.value(bounds.first()?)?;
        let Some(second) = bounds.get(1) else { return Some(first) };
        let second = self.value(second)?;
        Some(format!("({first} {comparison} {second} ? {first} : {second})"))
    }

    fn value(&self, value: &Poly) -> Option<String> {
        let mut terms = Vec::from_iter(value.terms());
        terms.sort_by_key(|(factors, coefficient)| (*coefficient < 0, std::cmp::Reverse(factors.len())));
        let mut text = String::new();
        for (factors, coefficient) in terms {
            let number = (coefficient.abs() != 1 || factors.is_empty()).then(|| Some(coefficient.abs().to_string()));
            let factors: Vec<String> =
                number.into_iter().chain(factors.iter().map(|it| self.factor(it))).collect::<Option<_>>()?;
            text += [[" + ", " - "], ["", "-"]][usize::from(text.is_empty())][usize::from(coefficient < 0)];
            text += &factors.join(" * ");
        }
        Some(if text.is_empty() { "0".into() } else { text })
    }

    fn factor(&self, symbol: &Symbol) -> Option<String> {
        let term = symbol.term(&Type::long())?;
        let (text, is_tight) = ((self.show)(&term), matches!(term.kind(), Kind::Get(_) | Kind::Cast(_)));
        Some(if is_tight { text } else { bracketed(text) })
    }
}

fn joined(groups: &[(String, String)]) -> String {
    groups.iter().map(|(index, range)| format!("for {index} in {range} -> ")).collect()
}

fn bracketed(text: String) -> String {
    if text.contains(' ') { format!("({text})") } else { text }
}
