//! The caller: its objects, which both programs see alike, and the sizes that it chooses.
//!
//! Every cell starts as a symbol. One that turns out to steer a loop or a subscript becomes a size, which has a
//! concrete value in each call. An array of such cells becomes a table, which holds small random numbers.

use crate::{
    Arguments,
    code::FUNCTIONS,
    data::{Constants, Data},
    graph::{Graph, Id},
    layout::{Layout, Leaf, Parts},
    scalar::{Op, Scalar, mix},
    value::{GIVEN, MAX_SIZES, VARYING, Value, base_of, object_at},
};
use optitrust_ast::{Kind, Term, Type, TypeKind, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{collections::BTreeSet, rc::Rc};

/// The most cells of one array that are sizes, as those of `dims[3]` are.
const MAX_CELL_SIZES: i64 = 8;

/// The name of the function's result.
pub const RESULT: &str = "the result";

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Argument,
    Global,
    /// What a pointer points to. It has no bounds but those that the reference shows.
    Buffer,
    /// What the function leaves for its caller to find: its result, or an object of its own.
    Made,
}

pub struct Input {
    pub name: String,
    pub origin: Origin,
    /// Of one element. A `void *` has none until it is used.
    pub layout: Option<Rc<Layout>>,
    /// No other pointer leads into it.
    pub is_apart: bool,
    /// The lengths of its rows, if they are variable, for naming a cell.
    rows: Vec<Term>,
    /// The same for all the rows of a table of pointers.
    family: usize,
    /// The pointers on the way to it, or `None` if that way goes through an array.
    depth: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Knob {
    Cell {
        object: usize,
        offset: i64,
        ty: Scalar,
    },
    /// The pointer is null if this is not 0.
    Null(usize),
    /// The pointer is this many elements after another.
    End {
        object: usize,
        start: usize,
    },
    /// The buffers start this many elements after an aligned address.
    Skew,
    Threads,
}

/// A buffer that starts some bytes after another object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Overlap {
    pub object: usize,
    pub other: usize,
    pub bytes: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Call {
    /// One for each knob that was known when the call was made.
    pub values: Vec<i64>,
    pub overlap: Option<Overlap>,
    /// The values of a call before this one, whose static variables this one finds.
    pub earlier: Option<Vec<i64>>,
}

#[derive(Default)]
pub struct World {
    inputs: Vec<Input>,
    /// By the object and offset of the pointer, and by whether the function stored it.
    pointees: FxHashMap<(usize, i64, bool), usize>,
    families: FxHashMap<(usize, i64), usize>,
    pub knobs: Vec<Knob>,
    /// By family and by offset in an element.
    tables: FxHashSet<(usize, i64)>,
    pub table_names: BTreeSet<String>,
    /// What the user chose, by name.
    pub fixed: Arguments,
    /// The buffers whose addresses a program compares, and whether it does so for more than equality.
    pub compared: BTreeSet<(usize, usize, bool)>,
    pub constants: Constants,
    /// The reference relies on more alignment than its allocations promise.
    pub trusts_alignment: bool,
    // The call that is running.
    pub values: Vec<i64>,
    pub overlap: Option<Overlap>,
    pub round: u32,
    pub data: Option<Data>,
}

impl Call {
    /// The call of this number in the row, alone.
    pub fn at_round(&self, round: usize) -> Self {
        let values = self.earlier.as_ref().filter(|_| round == 0).unwrap_or(&self.values).clone();
        Self { values, overlap: self.overlap, earlier: None }
    }

    /// With another value for a knob, also in the earlier call.
    pub fn with(&self, knob: usize, value: i64) -> Self {
        let mut call = self.clone();
        call.earlier.iter_mut().chain([&mut call.values]).for_each(|values| values[knob] = value);
        call
    }
}

impl Knob {
    pub fn default_value(self) -> i64 {
        match self {
            Self::Cell { .. } | Self::End { .. } => 5,
            Self::Threads => 3,
            Self::Null(_) | Self::Skew => 0,
        }
    }

    pub fn range(self) -> (i64, i64) {
        match self {
            Self::Cell { ty, .. } => (ty.range().0 as i64, ty.range().1.min(i64::MAX.into()) as i64),
            Self::End { .. } => (0, 1 << 30),
            Self::Null(_) => (0, 1),
            Self::Skew => (0, 63),
            Self::Threads => (1, 64),
        }
    }

    pub fn is_size(self) -> bool {
        matches!(self, Self::Cell { .. } | Self::End { .. })
    }
}

impl std::ops::Index<usize> for World {
    type Output = Input;

    fn index(&self, object: usize) -> &Input {
        &self.inputs[object / 2]
    }
}

impl World {
    pub fn add(&mut self, name: String, origin: Origin, layout: Option<Layout>) -> usize {
        let (object, layout) = (2 * self.inputs.len() + 1, layout.map(Rc::new));
        self.inputs.push(Input { name, origin, layout, is_apart: false, rows: vec![], family: object, depth: Some(0) });
        object
    }

    pub fn keep_apart(&mut self, object: usize) {
        self.inputs[object / 2].is_apart = true;
    }

    pub fn objects(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.inputs.len()).map(|position| 2 * position + 1)
    }

    pub fn has(&self, object: usize) -> bool {
        object % 2 == 1 && object / 2 < self.inputs.len()
    }

    pub fn shape(&mut self, object: usize, layout: impl FnOnce() -> Layout) -> Rc<Layout> {
        self.inputs[object / 2].layout.get_or_insert_with(|| Rc::new(layout())).clone()
    }

    pub fn element_size(&self, object: usize) -> i64 {
        self[object].layout.as_ref().map_or(1, |layout| layout.size.max(1) as i64)
    }

    /// The value of a knob, if it is one.
    pub fn setting(&self, knob: Knob) -> Option<Value> {
        let position = self.knobs.iter().position(|other| *other == knob)?;
        let value = self.values.get(position).copied().unwrap_or(knob.default_value());
        Some(Value::new(value as u64, VARYING | 1 << position))
    }

    /// Returns whether there was room for it.
    pub fn add_knob(&mut self, knob: Knob) -> bool {
        if !self.knobs.contains(&knob) && self.knobs.len() < MAX_SIZES {
            self.knobs.push(knob);
        }
        self.knobs.contains(&knob)
    }

    /// The address of an object's first element.
    pub fn start(&self, object: usize) -> u64 {
        let skew = self.setting(Knob::Skew).filter(|_| self[object].origin == Origin::Buffer).map_or(0, |it| it.bits);
        base_of(object) + skew * self[object].layout.as_ref().map_or(8, |layout| layout.alignment)
    }

    pub fn offset_of(&self, address: u64) -> i64 {
        address.wrapping_sub(self.start(object_at(address))) as i64
    }

    /// As C would write the cell: `n`, `a[3]`, `p->size`.
    pub fn name(&self, object: usize, offset: i64) -> String {
        let input = &self[object];
        let (element, path) = input.layout.as_ref().map_or((offset, String::new()), |layout| layout.path(offset));
        match path.strip_prefix('.') {
            _ if input.origin != Origin::Buffer && input.depth == Some(0) => format!("{}{path}", input.name),
            Some(field) if element == 0 => format!("{}->{field}", input.name),
            _ => {
                let (mut outer, mut inner) = (element, path);
                for length in input.rows.iter().rev().map_while(|length| self.evaluate(length).filter(|it| *it > 0)) {
                    (outer, inner) = (outer.div_euclid(length), format!("[{}]{inner}", outer.rem_euclid(length)));
                }
                format!("{}[{outer}]{inner}", input.name)
            }
        }
    }

    /// The value of a length that depends on the arguments.
    fn evaluate(&self, length: &Term) -> Option<i64> {
        let value = |var: Var| {
            let (object, ty) = (self.objects().find(|&object| self[object].name == var.name())?, Scalar::of(var.ty())?);
            let bits = self
                .fixed_number(object, 0, ty)
                .or(self.setting(Knob::Cell { object, offset: 0, ty }).map(|it| it.bits))?;
            Some((var.clone(), Term::new(Kind::Int(ty.number(bits)), var.ty().unqualified())))
        };
        let values = length.free_vars().into_iter().map(value).collect::<Option<_>>()?;
        length.replace_vars(&Default::default(), &values).constant_value()?.try_into().ok()
    }

    /// Whether a cell is a variable or a field, and not an element of an array.
    fn is_named(&self, object: usize, offset: i64) -> bool {
        let (input, Some(layout)) = (&self[object], &self[object].layout) else { return false };
        let is_single = input.origin != Origin::Buffer || matches!(layout.parts, Parts::Fields(_));
        let is_first = (0..layout.size as i64).contains(&offset);
        input.depth.is_some() && is_single && is_first && !layout.path(offset).1.contains('[')
    }

    /// The object that the pointer at this place points to.
    pub fn pointee(&mut self, object: usize, leaf: &Leaf, origin: Origin) -> usize {
        let key = (object, leaf.offset, origin == Origin::Made);
        if let Some(known) = self.pointees.get(&key) {
            return *known;
        }
        let pointee = self.add(self.name(object, leaf.offset), origin, Layout::behind(leaf.ty));
        let depth = self[object].depth.filter(|_| self.is_named(object, leaf.offset)).map(|it| it.saturating_add(1));
        let family = *self.families.entry(self.column(object, leaf.offset)).or_insert(pointee);
        let input = &mut self.inputs[pointee / 2];
        (input.is_apart, input.family, input.depth) = (leaf.ty.qualifiers.restrict, family, depth);
        let rows = std::iter::successors(leaf.ty.element(), |row| row.element().filter(|_| row.is_array()));
        let rows = rows.take_while(|row| Layout::of(row).is_none());
        input.rows = rows.map_while(|row| row.dimensions().first()?.cloned()).collect();
        self.pointees.insert(key, pointee);
        pointee
    }

    /// The same for the same field of all the elements of an array.
    fn column(&self, object: usize, offset: i64) -> (usize, i64) {
        let field = self[object].layout.as_ref().map_or(String::new(), |layout| layout.path(offset).1);
        let letters = field.split('[').map(|part| part.split_once(']').map_or(part, |it| it.1)).flat_map(str::bytes);
        (self[object].family, letters.fold(0, |hash, letter| mix(hash, letter.into())) as i64)
    }

    /// What a cell holds when the call begins.
    pub fn initial(&mut self, graph: &mut Graph, object: usize, leaf: &Leaf) -> Value {
        let (Leaf { offset, scalar: ty, .. }, address) = (*leaf, self.start(object).wrapping_add(leaf.offset as u64));
        if self[object].origin == Origin::Made {
            let undefined = graph.undefined(ty, 0);
            return Value::of(graph, undefined);
        }
        if ty == Scalar::Pointer {
            return self.pointer(object, leaf);
        }
        let is_named = self.is_named(object, offset);
        if let Some(bits) = self.fixed_number(object, offset, ty) {
            return Value::new(bits, GIVEN);
        }
        if (is_named || offset < 8 * MAX_CELL_SIZES)
            && let Some(value) = self.setting(Knob::Cell { object, offset, ty })
        {
            return value;
        }
        if !self.tables.is_empty() && self.tables.contains(&self.column(object, offset)) {
            return Value::new(self.table_cell(ty, address), VARYING);
        }
        if let Some(data) = &self.data {
            return Value::new(data.cell(&self.constants, ty, address, self.round), VARYING);
        }
        let address = graph.constant(Scalar::Pointer, address);
        Value { bits: 0, node: graph.input(ty, address, self.round, !is_named || ty.is_real()), taint: VARYING }
    }

    fn fixed_text(&self, name: &str) -> Option<&str> {
        let plain = |name: &str| name.replace(' ', "").replace("[0].", "->");
        self.fixed.iter().rfind(|(given, _)| plain(given) == plain(name)).map(|(_, text)| text.as_str())
    }

    fn fixed_number(&self, object: usize, offset: i64, ty: Scalar) -> Option<u64> {
        let stem = optitrust_ast::words(&self[object].name).next();
        self.fixed.iter().any(|(given, _)| optitrust_ast::words(given).next() == stem).then_some(())?;
        let text = self.fixed_text(&self.name(object, offset))?;
        if ty.is_real() {
            Some(ty.rounded(text.parse().ok()?))
        } else {
            Some(ty.wrap(text.parse::<i128>().ok()? as u64))
        }
    }

    /// A table's numbers are below every size, so that they suit as subscripts.
    fn table_cell(&self, ty: Scalar, address: u64) -> u64 {
        let sizes = self.knobs.iter().zip(&self.values).filter(|(knob, _)| knob.is_size()).map(|(_, value)| *value);
        let random = mix(self.values.iter().fold(address, |hash, value| mix(hash, *value as u64)), self.round.into());
        match ty {
            Scalar::F32 | Scalar::F64 => ty.rounded((random >> 11) as f64 / (1u64 << 53) as f64),
            Scalar::Bool => random & 1,
            _ => ty.wrap(random % sizes.min().unwrap_or(8).clamp(2, 100) as u64),
        }
    }

    fn pointer(&mut self, object: usize, leaf: &Leaf) -> Value {
        if matches!(leaf.ty.element().map(Type::kind), Some(TypeKind::Function(_))) {
            return Value::new(FUNCTIONS - 1, VARYING);
        }
        let pointee = self.pointee(object, leaf, Origin::Buffer);
        let after = |other: usize, bytes: i64| self.start(other).wrapping_add(bytes as u64);
        let end = self.knobs.iter().find_map(|&knob| match knob {
            Knob::End { object, start } if object == pointee => Some((start, self.setting(knob)?)),
            _ => None,
        });
        let null = self.setting(Knob::Null(pointee)).unwrap_or_default();
        let taint = VARYING | null.taint | self.setting(Knob::Skew).map_or(0, |skew| skew.taint);
        match (end, self.fixed_overlap(pointee).or(self.overlap.filter(|overlap| overlap.object == pointee))) {
            _ if null.bits != 0 || self.fixed_text(&self[pointee].name) == Some("NULL") => Value::new(0, taint),
            (Some((start, count)), _) => {
                Value::new(after(start, count.bits as i64 * self.element_size(start)), taint | count.taint)
            }
            (_, Some(overlap)) => Value::new(after(overlap.other, overlap.bytes), taint),
            _ => Value::new(self.start(pointee), taint),
        }
    }

    fn fixed_overlap(&self, object: usize) -> Option<Overlap> {
        let (name, elements) = self.fixed_text(&self[object].name)?.split_once('+')?;
        let other =
            self.objects().find(|&other| self[other].origin == Origin::Buffer && self[other].name == name.trim())?;
        Some(Overlap {
            object,
            other,
            bytes: i64::from(elements.trim().parse::<i32>().ok()?) * self.element_size(object),
        })
    }

    /// The number of elements that the user gave a buffer.
    pub fn fixed_length(&self, object: usize) -> Option<i64> {
        self.fixed_text(&self[object].name)?.parse::<u32>().ok().map(Into::into)
    }

    /// Whether a buffer may be null or the end of a range: a few pointers lead to it, and no array.
    pub fn is_near(&self, object: usize) -> bool {
        self.has(object) && self[object].origin == Origin::Buffer && self[object].depth.is_some_and(|depth| depth <= 3)
    }

    /// The same for all the buffers that one array of pointers leads to; `None` for any other object.
    pub fn table_of(&self, object: usize) -> Option<usize> {
        let input = self.has(object).then(|| &self[object])?;
        (input.origin == Origin::Buffer && input.depth.is_none()).then_some(input.family)
    }

    pub fn is_table(&self, address: u64) -> bool {
        self.tables.contains(&self.column(object_at(address), self.offset_of(address)))
    }

    /// Gives concrete values to inputs among these leaves: to the named ones alone if there are any. Returns whether
    /// anything changed. `is_walked` says that the function goes through many elements of an object.
    pub fn steer(&mut self, graph: &Graph, leaves: &[Id], is_walked: impl Fn(usize) -> bool) -> bool {
        let inputs: Vec<Id> = leaves.iter().copied().filter(|&leaf| graph[leaf].op == Op::Input).collect();
        let has_named = inputs.iter().any(|&leaf| !graph.has_data(leaf));
        let before = (self.knobs.clone(), self.tables.len());
        let mut cells: Vec<(u64, Scalar)> = (inputs.iter().filter(|&&leaf| !has_named || !graph.has_data(leaf)))
            .filter_map(|&leaf| Some((graph[graph[leaf].args[0]].constant()?, graph[leaf].ty)))
            .collect();
        cells.sort_by_key(|cell| cell.0);
        for (address, ty) in cells {
            let (object, offset) = (object_at(address), self.offset_of(address));
            let is_early = (0..MAX_CELL_SIZES * ty.size() as i64).contains(&offset) && self[object].depth.is_some();
            let is_size = has_named || is_early && ty.size() >= 4 && !ty.is_real() && !is_walked(object);
            if !is_size || !self.add_knob(Knob::Cell { object, offset, ty }) {
                self.tabulate(object, offset);
            }
        }
        before != (self.knobs.clone(), self.tables.len())
    }

    /// An array whose first cells became sizes is a table after all, if the function goes through many.
    pub fn revise(&mut self, is_walked: impl Fn(usize) -> bool) -> bool {
        let walked = self.knobs.iter().find_map(|knob| match *knob {
            Knob::Cell { object, offset, .. } if self[object].origin == Origin::Buffer && is_walked(object) => {
                Some((object, offset))
            }
            _ => None,
        });
        walked.inspect(|&(object, offset)| self.tabulate(object, offset)).is_some()
    }

    fn tabulate(&mut self, object: usize, offset: i64) {
        let column = self.column(object, offset);
        if self.tables.insert(column) {
            self.table_names.insert(self[object].name.clone());
        }
        let is_in_it =
            |knob: &Knob| matches!(*knob, Knob::Cell { object, offset, .. } if self.column(object, offset) == column);
        self.knobs = self.knobs.iter().copied().filter(|knob| !is_in_it(knob)).collect();
    }

    pub fn knob_name(&self, knob: Knob) -> Option<String> {
        match knob {
            Knob::Cell { object, offset, .. } => Some(self.name(object, offset)),
            Knob::End { object, start } => Some(format!("{} - {}", self[object].name, self[start].name)),
            _ => None,
        }
    }

    /// The names and values that say what a call was, in the order of the arguments.
    pub fn arguments(&self, call: &Call) -> Arguments {
        let mut arguments = vec![];
        for (&knob, &value) in self.knobs.iter().zip(&call.values) {
            arguments.push(match knob {
                Knob::Cell { object, offset, .. } => ((object, offset), self.name(object, offset), value.to_string()),
                Knob::End { object, start } => {
                    ((object, 0), self[object].name.clone(), format!("{}+{value}", self[start].name))
                }
                Knob::Null(object) if value != 0 => ((object, 0), self[object].name.clone(), "NULL".into()),
                _ => continue,
            });
        }
        if let Some(Overlap { object, other, bytes }) = call.overlap {
            let start =
                match self[other].origin == Origin::Buffer && self.element_size(other) == self.element_size(object) {
                    true => format!("{}+{}", self[other].name, bytes / self.element_size(other)),
                    false => format!("&{}", self.name(other, bytes)),
                };
            arguments.push(((object, 0), self[object].name.clone(), start));
        }
        arguments.sort();
        self.fixed.iter().cloned().chain(arguments.into_iter().map(|(_, name, value)| (name, value))).collect()
    }

    /// As `m=3 n=40 on 2 threads`.
    pub fn describe(&self, call: &Call) -> String {
        let words: Vec<String> = self.arguments(call).iter().map(|(name, value)| format!("{name}={value}")).collect();
        let mut text = if words.is_empty() { "any arguments".into() } else { words.join(" ") };
        for (knob, value) in self.knobs.iter().zip(&call.values) {
            match knob {
                Knob::Skew if *value != 0 => {
                    text += &format!(" and buffers that start {value} cell(s) past an aligned address")
                }
                Knob::Threads if *value != 1 => text += &format!(" on {value} threads"),
                _ => {}
            }
        }
        if let Some(values) = &call.earlier {
            let earlier = Call { values: values.clone(), ..Call::default() };
            text += &format!(", after a call on other data with {}", self.describe(&earlier));
        }
        text
    }
}
