//! The types of the data that a function can reach. The C compiler supplies their sizes and offsets.

use optitrust_ast::{Field, FloatType, IntType, Name, Record, Term, Type, TypeKind};
use optitrust_c::Unit;
use std::sync::Arc;

/// A type that is not an array. The runtime numbers these in the same order.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Boolean,
    Signed,
    Unsigned,
    Float,
    Pointer(Cells),
    Record(std::ops::Range<usize>),
    /// Neither filled nor read: a function's address, an incomplete type.
    Opaque,
}

/// One or more cells of one type.
#[derive(Clone, Debug)]
pub struct Cells {
    pub ty: usize,
    /// The array dimensions, outermost first, for naming a cell.
    pub lengths: Vec<Option<Term>>,
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        self.ty == other.ty && self.lengths.is_empty() && other.lengths.is_empty()
    }
}

pub struct CellType {
    pub shape: Shape,
    /// A C type of the same size, which for a record is the record itself.
    pub spelling: String,
}

pub struct Member {
    pub record: usize,
    pub name: Name,
    pub ty: Type,
    pub cells: Cells,
    pub is_bit_field: bool,
}

#[derive(Default)]
pub struct Layout {
    pub types: Vec<CellType>,
    pub members: Vec<Member>,
    records: Vec<(Arc<Record>, usize)>,
}

impl Layout {
    /// `place` is a C expression of type `ty`, through which a record that has no name can still be spelled.
    pub fn describe(&mut self, unit: &Unit, ty: &Type, place: Option<String>) -> Cells {
        let place = place.or_else(|| Some(format!("(*({} *)0)", unit.qualified(ty.spelling.as_ref()?))));
        let inner = place.as_ref().map(|place| format!("{place}[0]"));
        let array = |mut cells: Cells, length| {
            cells.lengths.insert(0, length);
            cells
        };
        let count = |count: usize| Some(Term::new(optitrust_ast::Kind::Int(count as i128), Type::long()));
        let (shape, spelling) = match ty.kind() {
            TypeKind::Array(element, length) => return array(self.describe(unit, element, inner), length.clone()),
            TypeKind::Vector(lane, lanes) => return array(self.describe(unit, lane, None), count(*lanes)),
            TypeKind::Other(name) if name.contains("_Complex") => {
                let part = [("float", FloatType::Float), ("long", FloatType::LongDouble)];
                let part = part.iter().find(|(word, _)| name.contains(word)).map_or(FloatType::Double, |part| part.1);
                return array(self.describe(unit, &part.into(), None), count(2));
            }
            TypeKind::Record(record) => return Cells { ty: self.record(unit, record, place), lengths: vec![] },
            TypeKind::Int(IntType::BOOL) => (Shape::Boolean, if unit.is_cpp() { "bool" } else { "_Bool" }),
            TypeKind::Int(int) => (if int.signed { Shape::Signed } else { Shape::Unsigned }, int.name),
            TypeKind::Float(FloatType::Float) => (Shape::Float, "float"),
            TypeKind::Float(FloatType::Double) => (Shape::Float, "double"),
            TypeKind::Float(FloatType::LongDouble) => (Shape::Float, "long double"),
            TypeKind::Pointer(target) if matches!(target.kind(), TypeKind::Function(_)) => (Shape::Opaque, "void *"),
            TypeKind::Pointer(target) => (Shape::Pointer(self.describe(unit, target, inner)), "void *"),
            TypeKind::Void | TypeKind::Other(_) | TypeKind::Function(_) => (Shape::Unsigned, "unsigned char"),
        };
        Cells { ty: self.intern(shape, spelling), lengths: vec![] }
    }

    fn intern(&mut self, shape: Shape, spelling: &str) -> usize {
        self.types.iter().position(|ty| ty.shape == shape && ty.spelling == spelling).unwrap_or_else(|| {
            self.types.push(CellType { shape, spelling: spelling.into() });
            self.types.len() - 1
        })
    }

    fn record(&mut self, unit: &Unit, record: &Arc<Record>, place: Option<String>) -> usize {
        if let Some((_, number)) = self.records.iter().find(|(known, _)| Arc::ptr_eq(known, record)) {
            return *number;
        }
        let keyword = if record.is_union { "union" } else { "struct" };
        let tagged = record.tag.as_ref().map(|tag| format!("{keyword} {}", unit.qualified(tag)));
        let spelling = place.map(|place| format!("__typeof__({place})")).or(tagged);
        let Some(spelling) = spelling.filter(|_| record.fields.get().is_some()) else {
            return self.intern(Shape::Opaque, "char");
        };
        let number = self.types.len();
        self.types.push(CellType { shape: Shape::Opaque, spelling });
        self.records.push((record.clone(), number));
        let members: Vec<_> = (named_fields(record).into_iter())
            .map(|Field { name, ty, is_bit_field }| {
                let cells = self.describe(unit, ty, Some(format!("((optitrust_type{number} *)0)->{name}")));
                Member { record: number, name: name.clone(), ty: ty.clone(), cells, is_bit_field: *is_bit_field }
            })
            .collect();
        self.types[number].shape = Shape::Record(self.members.len()..self.members.len() + members.len());
        self.members.extend(members);
        number
    }

    pub fn holds_pointers(&self, ty: usize) -> bool {
        match &self.types[ty].shape {
            Shape::Pointer(_) => true,
            Shape::Record(members) => self.members[members.clone()].iter().any(|m| self.holds_pointers(m.cells.ty)),
            _ => false,
        }
    }
}

/// The fields that have a size, with those of anonymous members in their place.
fn named_fields(record: &Record) -> Vec<&Field> {
    let mut fields = vec![];
    for field in record.fields() {
        match field.ty.kind() {
            TypeKind::Record(inner) if field.name.is_empty() => fields.extend(named_fields(inner)),
            TypeKind::Array(_, None) => {}
            _ => fields.extend((!field.name.is_empty()).then_some(field)),
        }
    }
    fields
}
