//! What each constraint accepts. Related constraints share a matcher, which reads the arguments that it finds.

use crate::{
    Args, Target,
    target::{Meaning, kind_name},
};
use optitrust_ast::{BinOp, Diagnostic, Kind, Result, Storage, Term, Type};
use optitrust_kernel::body_of;
use regex::Regex;
use std::sync::Arc;

type Predicate<T> = Box<dyn Fn(&T) -> bool + Send + Sync>;

/// `family` is the [`kind_name`] of the terms to suggest when nothing matches.
pub fn search(
    family: &'static str,
    test: impl Fn(&Term, Option<&Term>) -> bool + Send + Sync + 'static,
) -> Result<Meaning> {
    Ok(Meaning::Search { family, test: Arc::new(test) })
}

pub fn go(part: impl Fn(&Term) -> Option<&Term> + Send + Sync + 'static) -> Result<Meaning> {
    Ok(Meaning::Move(Arc::new(part)))
}

fn regex(pattern: &str, is_whole: bool) -> Result<Regex> {
    let compiled = Regex::new(pattern)
        .and_then(|partial| if is_whole { Regex::new(&format!("^(?:{pattern})$")) } else { Ok(partial) });
    compiled.map_err(|error| Diagnostic::unusable("the pattern is not a regular expression").help(error.to_string()))
}

/// From `name`, `names` or `pattern`. The empty name stands for any.
fn names(args: &Args) -> Result<Predicate<str>> {
    if let Ok(names) = args.get::<Vec<String>>("names") {
        return Ok(Box::new(move |name| names.iter().any(|wanted| wanted == name)));
    }
    if let Ok(pattern) = args.get::<String>("pattern") {
        // No name holds these signs, so they can only be the papers' way to write groups and alternatives.
        let regex = regex(&pattern.replace(r"\(", "(").replace(r"\)", ")").replace(r"\|", "|"), true)?;
        return Ok(Box::new(move |name| regex.is_match(name)));
    }
    let wanted: String = args.get("name").or_else(|_| args.get("field")).unwrap_or_default();
    Ok(Box::new(move |name| wanted.is_empty() || wanted == name))
}

fn part(args: &Args, name: &str) -> Target {
    args.get(name).unwrap_or_default()
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

fn typed(args: &Args) -> Predicate<Type> {
    let wanted = squeezed(&args.get::<String>("typ").unwrap_or_default());
    Box::new(move |ty| {
        wanted.is_empty()
            || ty.spelling.as_deref() == Some(&wanted)
            || ty.as_record().is_some_and(|record| record.tag.as_deref() == Some(&wanted))
            || squeezed(&optitrust_c::show_type(&ty.unqualified())) == wanted
    })
}

pub fn for_loop(args: &Args) -> Result<Meaning> {
    let (is_named, parts) = (names(args)?, ["start", "stop", "step", "body"].map(|name| part(args, name)));
    search("for", move |term, _| {
        term.as_loop().is_some_and(|header| is_named(header.index.name()))
            && parts.iter().zip(term.children()).all(|(wanted, part)| wanted.occurs_in(part))
    })
}

pub fn while_loop(args: &Args) -> Result<Meaning> {
    let (condition, body) = (part(args, "cond"), part(args, "body"));
    search("while", move |term, _| match term.kind() {
        Kind::Repeat(repeat) => condition.occurs_in(&repeat.condition) && body.occurs_in(&repeat.body),
        // A `while` that counts is read as a counted loop.
        Kind::For(header) if term.span().is_some_and(|span| span.bytes().starts_with(b"while")) => {
            condition.occurs_in(&Term::binary(header.comparison, Term::read(&header.index), header.stop.clone()))
                && body.occurs_in(&header.body)
        }
        _ => false,
    })
}

pub fn branch(args: &Args) -> Result<Meaning> {
    let parts = ["cond", "then_", "else_"].map(|name| part(args, name));
    search("if", move |term, _| {
        matches!(term.kind(), Kind::If(..))
            && parts.iter().zip(term.children()).all(|(wanted, part)| wanted.occurs_in(part))
    })
}

pub fn function(args: &Args) -> Result<Meaning> {
    let (is_named, body) = (names(args)?, part(args, "body"));
    search("function", move |term, _| {
        term.as_function().is_some_and(|own| is_named(own.var.name()) && body.occurs_in(&own.body))
    })
}

pub fn function_or_prototype(args: &Args) -> Result<Meaning> {
    let is_named = names(args)?;
    search("function", move |term, _| match term.kind() {
        Kind::Function(function) => is_named(function.var.name()),
        _ => term.declared().iter().any(|var| var.storage() == Storage::Function && is_named(var.name())),
    })
}

pub fn call(args: &Args) -> Result<Meaning> {
    let (is_named, wanted) = (names(args)?, part(args, "args"));
    search("call", move |term, _| {
        let Kind::Call(callee, arguments) = term.kind() else { return false };
        is_named(callee.root_var().map_or("", |var| var.name()))
            && (wanted.is_empty() || arguments.iter().any(|argument| wanted.occurs_in(argument)))
    })
}

pub fn type_definition(args: &Args) -> Result<Meaning> {
    let is_named = names(args)?;
    search("typedef", move |term, _| {
        let Kind::TypeDef(definition) = term.kind() else { return false };
        is_named(&definition.name) || is_named(definition.name.rsplit(' ').next().unwrap_or_default())
    })
}

pub fn declaration(args: &Args) -> Result<Meaning> {
    let (is_named, body, has_type) = (names(args)?, part(args, "body"), typed(args));
    search("declaration", move |term, _| {
        let Kind::Let(var, init) = term.kind() else { return false };
        var.storage() != Storage::Function
            && is_named(var.name())
            && has_type(var.ty())
            && init.as_ref().map_or(body.is_empty(), |init| body.occurs_in(init))
    })
}

pub fn initialiser() -> Result<Meaning> {
    go(|term| if let Kind::Let(_, init) = term.kind() { init.as_ref() } else { None })
}

pub fn variable(args: &Args) -> Result<Meaning> {
    let is_named = names(args)?;
    search("var", move |term, _| term.as_var().is_some_and(|var| is_named(var.name())))
}

pub fn integer(args: &Args) -> Result<Meaning> {
    let wanted: i128 = args.get("n")?;
    search("int", move |term, _| matches!(term.kind(), Kind::Int(value) if *value == wanted))
}

pub fn any_place(args: &Args, param: &str) -> Result<Predicate<Term>> {
    let wanted = part(args, param);
    Ok(Box::new(move |place| wanted.occurs_in(place)))
}

pub fn whole_variable(args: &Args) -> Result<Predicate<Term>> {
    let is_named = names(args)?;
    Ok(Box::new(move |place| place.as_var().is_some_and(|var| is_named(var.name()))))
}

pub fn rooted(args: &Args) -> Result<Predicate<Term>> {
    let is_named = names(args)?;
    Ok(Box::new(move |place| place.root_var().is_some_and(|var| is_named(var.name()))))
}

/// `a[i]`, `*p`, or a field of `a[i]`.
pub fn is_array_cell(place: &Term) -> bool {
    match place.kind() {
        Kind::Index(..) | Kind::Deref(_) => true,
        Kind::Field(record, _) => !matches!(record.kind(), Kind::Deref(_)) && is_array_cell(record),
        _ => false,
    }
}

/// The array is known by its variable, or by its field as in `p->items[i]`.
pub fn array_cell(args: &Args) -> Result<Predicate<Term>> {
    let (is_named, wanted) = (names(args)?, part(args, "index"));
    Ok(Box::new(move |place| {
        let is_link = |term: &&Term| matches!(term.kind(), Kind::Index(..) | Kind::Field(..) | Kind::Get(_));
        let chain = || std::iter::successors(Some(place), |term| Some(*term).filter(is_link).map(|term| term.child(0)));
        let is_array_field = |term: &Term| matches!(term.kind(), Kind::Field(_, name) if term.ty().element().is_some() && is_named(name));
        is_array_cell(place)
            && (is_named(place.root_var().map_or("", |var| var.name())) || chain().skip(1).any(is_array_field))
            && (wanted.is_empty()
                || chain().any(|term| matches!(term.kind(), Kind::Index(_, index) if wanted.occurs_in(index))))
    }))
}

pub fn record_field(args: &Args) -> Result<Predicate<Term>> {
    let (is_named, base) = (names(args)?, part(args, "base"));
    Ok(Box::new(
        move |place| matches!(place.kind(), Kind::Field(record, name) if is_named(name) && base.occurs_in(record)),
    ))
}

pub fn read(args: &Args, is_place: Predicate<Term>) -> Result<Meaning> {
    let has_type = typed(args);
    search("read", move |term, parent| {
        let Kind::Get(place) = term.kind() else { return false };
        // In `rows[i][j]`, fetching the row is part of reading or writing the cell.
        let is_row = is_array_cell(place)
            && parent.is_some_and(|parent| matches!(parent.kind(), Kind::Index(base, _) if base.is(term)));
        !is_row && is_place(place) && has_type(place.ty())
    })
}

pub fn write(args: &Args, is_place: Predicate<Term>) -> Result<Meaning> {
    let (right, has_type) = (part(args, "rhs"), typed(args));
    search("write", move |term, _| match term.kind() {
        Kind::Set { place, value, .. } => is_place(place) && has_type(place.ty()) && right.occurs_in(value),
        Kind::Increment { place, .. } => is_place(place) && has_type(place.ty()) && right.is_empty(),
        _ => false,
    })
}

pub fn plus_equal(args: &Args, is_place: Predicate<Term>) -> Result<Meaning> {
    let right = part(args, "rhs");
    search(
        "write",
        move |term, _| matches!(term.kind(), Kind::Set { place, op: Some(BinOp::Add), value } if is_place(place) && right.occurs_in(value)),
    )
}

/// From `text` or `pattern`, and `substr`. A last semicolon does not count.
fn texts(args: &Args) -> Result<Predicate<str>> {
    let is_partial: bool = args.get("substr")?;
    if let Ok(pattern) = args.get::<String>("pattern") {
        let regex = regex(&pattern, !is_partial)?;
        return Ok(Box::new(move |text| regex.is_match(text) || regex.is_match(text.trim_end_matches(';'))));
    }
    let wanted = squeezed(args.get::<String>("text")?.trim_end().trim_end_matches(';'));
    Ok(Box::new(move |text| {
        let text = squeezed(text);
        if is_partial { text.contains(&wanted) } else { text.trim_end_matches(';') == wanted }
    }))
}

pub fn expression_text(args: &Args) -> Result<Meaning> {
    let accepts = texts(args)?;
    let is_expression = |term: &Term| !term.ty().is_void() || matches!(term.kind(), Kind::Call(..) | Kind::Cast(_));
    search("statement", move |term, parent| {
        // A read and its place have one text, and the read stands for both.
        let own = if let Kind::Get(place) = term.kind() { place } else { term };
        is_expression(term)
            && !parent.is_some_and(|parent| matches!(parent.kind(), Kind::Get(_)))
            && accepts(optitrust_c::show(term).trim())
            && !own.children().into_iter().any(|part| accepts(optitrust_c::show(part).trim()))
    })
}

pub fn statement_text(args: &Args) -> Result<Meaning> {
    let accepts = texts(args)?;
    search("statement", move |term, parent| {
        if !parent.is_some_and(|parent| matches!(parent.kind(), Kind::Seq(_)))
            || ["block", "function"].contains(&kind_name(term))
        {
            return false;
        }
        let is_body =
            |part: &Term| matches!(part.kind(), Kind::Seq(_)) && body_of(term).is_none_or(|body| body.is(part));
        let header = term.map_children(|part| if is_body(part) { Term::seq(vec![]) } else { part.clone() });
        let text = optitrust_c::show(&header.with_notes(|notes| *notes = Default::default()));
        accepts(if header.is(term) { text.trim() } else { text.trim_end_matches(['{', '}', ' ', '\n']) })
    })
}

pub fn mark(args: &Args) -> Result<Meaning> {
    let is_named = names(args)?;
    search("", move |term, _| term.notes().marks.iter().any(|mark| is_named(mark)))
}

pub fn label(args: &Args) -> Result<Meaning> {
    let is_named = names(args)?;
    search("", move |term, _| {
        let has_label = |text: &str| text.split_once(':').is_some_and(|(label, _)| is_named(label.trim()));
        term.notes().marks.iter().any(|mark| is_named(mark))
            || matches!(term.kind(), Kind::Opaque(opaque) if opaque.has_labels && has_label(&optitrust_c::show(term)))
    })
}

pub fn side(term: &Term, position: usize) -> Option<&Term> {
    match term.kind() {
        Kind::Set { .. } | Kind::Binary(..) => Some(term.child(position)),
        Kind::Increment { place, .. } if position == 0 => Some(place),
        Kind::Let(_, init) if position == 1 => init.as_ref(),
        _ => None,
    }
}

/// The condition, or one of the two branches.
pub fn alternative(term: &Term, position: usize) -> Option<&Term> {
    match term.kind() {
        Kind::If(..) | Kind::Conditional(..) => Some(term.child(position)),
        Kind::Repeat(repeat) if position == 0 => Some(&repeat.condition),
        _ => None,
    }
}

pub fn argument(args: &Args) -> Result<Meaning> {
    let number: usize = args.get("n")?;
    go(move |term| if let Kind::Call(_, arguments) = term.kind() { arguments.get(number) } else { None })
}

pub fn child(args: &Args) -> Result<Meaning> {
    let number: usize = args.get("n")?;
    go(move |term| term.children().get(number).copied())
}
