//! The integers that a function's loops and subscripts may depend on, and where a probe can read them.

use optitrust_ast::{BinOp, Kind, Storage, Term, Var};
use optitrust_c::{Unit, show};
use std::collections::{BTreeMap, BTreeSet};

const MOST_SIZES: usize = 48;
/// So many fields deep, a parameter is searched for sizes that only its callees read.
const MOST_DEPTH: usize = 3;

/// One integer, by the name that `--arg` has for it.
#[derive(Default)]
pub struct Size {
    /// The cells in memory on the way to it, if it can be read on entry.
    pub way: Option<Vec<String>>,
    /// The values that are assigned to it outside the loops.
    pub assigned: Vec<Term>,
}

/// `steering` has the last names of the integers that steer any function of the project.
pub fn sizes_of(function: &Term, steering: &BTreeSet<String>) -> BTreeMap<String, Size> {
    let loops = function.descendants().filter(|part| part.loop_body().is_some());
    let changing = BTreeSet::from_iter(loops.flat_map(Term::descendants).filter_map(|part| match part.kind() {
        Kind::Set { place, .. } | Kind::Increment { place, .. } => Some(show(place)),
        Kind::For(header) => Some(header.index.name().into()),
        _ => None,
    }));
    let mut sizes = BTreeMap::<String, Size>::new();
    let is_size = |place: &Term| is_integer(place) && last_name(place).is_some_and(|name| steering.contains(name));
    let is_outside = |var: &Var| match var.storage() {
        Storage::Static => function.descendants().all(|part| !part.declared().contains(var)),
        _ => function.declared().contains(var),
    };
    let read = function.descendants().filter(|part| part.is_place() && is_size(part));
    for place in read.filter(|place| place.root_var().is_some_and(is_outside)) {
        if let Some(way) = way_to(place) {
            sizes.entry(show(place)).or_default().way = Some(way);
        }
    }
    for var in function.declared() {
        add_fields(var.name(), var.ty(), &[], steering, &mut sizes);
    }
    for (place, value) in assignments(function.child(0)).iter().filter(|(place, _)| is_size(place)) {
        // A parameter that counts down starts as a size. A local that does starts as anything.
        let is_here = value.span().zip(function.span()).is_some_and(|(own, all)| own.file.name == all.file.name);
        if is_here && value.is_verbatim() && is_integer(value) && !changing.contains(&show(place)) {
            let is_constant =
                place.as_var().is_some_and(|var| var.ty().qualifiers.constant) && value.constant_value().is_some();
            if !is_constant && way_to(place).is_some() {
                sizes.entry(show(place)).or_default().assigned.push(value.clone());
            }
        }
    }
    sizes.into_iter().take(MOST_SIZES).collect()
}

/// The last names of the integers in the file's bounds and subscripts, and of those that these are computed from.
pub fn steering_in(unit: &Unit) -> BTreeSet<String> {
    let functions = unit.root.statements().iter().chain(unit.foreign_definitions());
    let (mut names, mut flows) = (BTreeSet::new(), vec![]);
    let names_in = |term: &Term| Vec::from_iter(term.descendants().filter_map(last_name).map(String::from));
    for part in functions.flat_map(Term::descendants) {
        match part.kind() {
            Kind::For(header) => {
                names.extend([&header.start, &header.stop, &header.step].into_iter().flat_map(names_in))
            }
            Kind::Repeat(repeat) => names.extend([&repeat.init, &repeat.condition].into_iter().flat_map(names_in)),
            Kind::Index(_, index) => names.extend(names_in(index)),
            Kind::Binary(BinOp::Add | BinOp::Sub, ..) if part.ty().is_pointer() => names.extend(names_in(part)),
            Kind::Set { place, value, .. } if place.ty().is_pointer() => names.extend(names_in(value)),
            Kind::Set { place, value, .. } => flows.extend(last_name(place).map(|name| (name, value))),
            Kind::Let(var, Some(value)) => flows.push((var.name(), value)),
            Kind::Call(callee, arguments) if callee.as_var().is_some_and(|var| !unit.is_library(var)) => {
                names.extend(arguments.iter().filter(|argument| is_integer(argument)).flat_map(names_in));
            }
            _ => {}
        }
    }
    while let Some(at) = flows.iter().position(|(name, _)| names.contains(*name)) {
        let (_, value) = flows.swap_remove(at);
        names.extend(is_integer(value).then(|| names_in(value)).into_iter().flatten());
    }
    names
}

fn is_integer(term: &Term) -> bool {
    term.ty().as_int().is_some_and(|int| (9..=64).contains(&int.bits)) && !term.ty().is_watched()
}

/// `n` for `n`, `p->n` and `n[0]`.
fn last_name(place: &Term) -> Option<&str> {
    match place.kind() {
        Kind::Var(var) => Some(var.name()),
        Kind::Field(_, name) => Some(name),
        Kind::Index(base, _) | Kind::Deref(base) | Kind::Get(base) => last_name(base),
        _ => None,
    }
}

/// `None` unless the place goes from a variable through fields and constant subscripts.
fn way_to(place: &Term) -> Option<Vec<String>> {
    fn pointers(term: &Term) -> Option<Vec<String>> {
        match term.kind() {
            Kind::Var(_) => Some(vec![]),
            Kind::Get(inner) => way_to(inner),
            Kind::Field(inner, _) | Kind::Deref(inner) => pointers(inner),
            Kind::Index(base, index) => index.constant_value().and(pointers(base)),
            _ => None,
        }
    }
    let own = place.as_var().is_none().then(|| show(place));
    Some(pointers(place).filter(|_| !place.ty().is_watched())?.into_iter().chain(own).collect())
}

fn add_fields(
    name: &str,
    ty: &optitrust_ast::Type,
    way: &[String],
    steering: &BTreeSet<String>,
    sizes: &mut BTreeMap<String, Size>,
) {
    let arrow = if ty.qualifiers.reference { "." } else { "->" };
    let (record, sign) = ty.element().filter(|_| ty.is_pointer()).map_or((ty, "."), |target| (target, arrow));
    let fields = record.as_record().filter(|_| !record.is_watched()).map_or(&[][..], |record| record.fields());
    for field in fields.iter().filter(|field| !field.name.is_empty() && !field.is_bit_field && !field.ty.is_watched()) {
        let own = format!("{name}{sign}{}", field.name);
        let longer = [way, std::slice::from_ref(&own)].concat();
        if field.ty.as_int().is_some_and(|int| (9..=64).contains(&int.bits)) && steering.contains(&*field.name) {
            sizes.entry(own).or_default().way = Some(longer);
        } else if own.matches(['.', '>']).count() < MOST_DEPTH - usize::from(field.ty.is_pointer()) {
            add_fields(&own, &field.ty, if field.ty.is_pointer() { &longer } else { way }, steering, sizes);
        }
    }
}

/// The plain assignments of a block and its branches, outside loops and directives.
fn assignments(block: &Term) -> Vec<(Term, Term)> {
    let own = |statement: &Term| match statement.kind() {
        Kind::Let(var, Some(value)) if var.is_automatic() => vec![(Term::var(var), value.clone())],
        Kind::Set { place, op: None, value } => vec![(place.clone(), value.clone())],
        Kind::Seq(_) => assignments(statement),
        Kind::If(_, yes, no) => [assignments(yes), assignments(no)].concat(),
        _ => vec![],
    };
    block.statements().iter().filter(|statement| statement.directives().is_empty()).flat_map(own).collect()
}
