//! Whether the value of a variable that only its name can reach may still be read.

use optitrust_ast::{Directive, Kind, Outcome, Path, PrivateCopy, Term, Var};

/// What running some code does first to a variable, from worst to best for one who wants it dead.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum First {
    MayRead,
    /// It may jump out before it has assigned the variable.
    MayLeave,
    MayPass,
    /// It assigns the variable or returns.
    Kills,
}

fn first(term: &Term, var: &Var) -> First {
    if term.directives().is_empty() {
        return first_as_written(term, var);
    }
    let is_read = |directive: &Directive| {
        let is_combined = |copy: &&PrivateCopy| copy.starts_as_original || matches!(copy.outcome, Outcome::Reduced(_));
        let copied = directive.copies.iter().filter(is_combined).map(|copy| &copy.original);
        copied.chain(&directive.reads).chain(&directive.exposed).any(|other| other == var)
    };
    if term.directives().iter().any(is_read) {
        return First::MayRead;
    }
    // Without OpenMP, a copy is its original. With it, the statement may run in other threads only.
    let own = term.copies().fold(var, |var, copy| if copy.original == *var { &copy.own } else { var });
    let may_be_skipped = term.directives().iter().any(Directive::is_about_threads);
    first_as_written(&term.with_directives(vec![]), own).min(if may_be_skipped { First::MayPass } else { First::Kills })
}

fn first_as_written(term: &Term, var: &Var) -> First {
    let is_var = |place: &Term| place.as_var() == Some(var);
    match term.kind() {
        Kind::Set { place, op: None, value } if is_var(place) && !value.mentions(var) => First::Kills,
        Kind::Set { op: None, value, place } if !place.mentions(var) => first(value, var),
        Kind::Binary(optitrust_ast::BinOp::Comma, ..) | Kind::Seq(_) => in_order(term.children(), var),
        Kind::If(test, yes, no) if !test.mentions(var) => first(yes, var).min(first(no, var)),
        Kind::For(header) if header.index == *var && !header.start.mentions(var) => First::Kills,
        Kind::For(header) => around([&header.start, &header.stop, &header.step], &[&header.body], var),
        Kind::Repeat(repeat) => match first(&repeat.init, var) {
            First::MayPass => around([&repeat.condition, &repeat.advance], &[&repeat.body], var),
            decided => decided,
        },
        Kind::Opaque(opaque) if opaque.has_labels => First::MayRead,
        _ if term.mentions(var) => First::MayRead,
        Kind::Return(_) => First::Kills,
        _ if !term.own_jumps().is_empty() => First::MayLeave,
        _ => First::MayPass,
    }
}

/// A loop, which may not run.
fn around<const N: usize>(header: [&Term; N], body: &[&Term], var: &Var) -> First {
    let reads = header.iter().any(|part| part.mentions(var)) || in_order(body.iter().copied(), var) == First::MayRead;
    if reads { First::MayRead } else { First::MayPass }
}

fn in_order<'a>(terms: impl IntoIterator<Item = &'a Term>, var: &Var) -> First {
    let mut may_leave = false;
    for term in terms {
        match first(term, var) {
            First::MayRead => return First::MayRead,
            First::MayLeave => may_leave = true,
            First::MayPass => {}
            First::Kills if may_leave => break,
            First::Kills => return First::Kills,
        }
    }
    if may_leave { First::MayLeave } else { First::MayPass }
}

/// Whether the statements may read the value that `var` has before them.
pub fn reads_before_writing(statements: &[Term], var: &Var) -> bool {
    in_order(statements, var) == First::MayRead
}

/// Whether the statements, unless they return, surely assign `var`, and do so before they read it.
pub fn assigns_before_reading(statements: &[Term], var: &Var) -> bool {
    in_order(statements, var) == First::Kills
}

/// Whether the value that `var` has after the statement at `path` in `function` may be read.
pub fn is_live_after(function: &Term, path: &Path, var: &Var) -> bool {
    if function.has_labels() {
        return true;
    }
    let (mut may_leave, mut var) = (false, var);
    for (parent, &position) in function.along(path).into_iter().zip(&path.0).rev() {
        // Without OpenMP, a copy is its original.
        for copy in parent.child(position).copies().rev() {
            if copy.own == *var && matches!(copy.outcome, Outcome::Reduced(_) | Outcome::Linear) {
                return true;
            }
            var = if copy.own == *var { &copy.original } else { var };
        }
        match parent.kind() {
            Kind::Seq(items) => {
                match in_order(&items[position + 1..], var) {
                    First::MayRead => return true,
                    First::Kills if !may_leave => return false,
                    found => may_leave |= found == First::MayLeave,
                }
                if items.iter().any(|item| matches!(item.kind(), Kind::Let(declared, _) if declared == var)) {
                    return false;
                }
            }
            Kind::For(header) if header.index == *var => return true,
            Kind::For(header) if around([&header.stop, &header.step], &[&header.body], var) == First::MayRead => {
                return true;
            }
            Kind::Repeat(repeat)
                if around([&repeat.condition, &repeat.advance], &[&repeat.body], var) == First::MayRead =>
            {
                return true;
            }
            Kind::For(_) | Kind::Repeat(_) => may_leave = false,
            _ => {}
        }
    }
    false
}
