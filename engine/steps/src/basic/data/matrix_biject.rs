use crate::{
    Call, Example, Param, ParamType, Session, Step,
    layout::{
        boundary,
        buffer::Buffer,
        reindex::{compute, flattened, reindex, require_matrix, unwidened},
        subscripted,
    },
};
use optitrust_ast::{BinOp, Diagnostic, Function, Kind, NodeId, Result, Term, Type, Var};
use optitrust_kernel::{Program, copying::mentions};
use optitrust_rules::arith::{Problem, Scope};
use std::collections::BTreeMap;

/// An array with no more cells than this has each of its positions computed.
const MOST_CELLS_TRIED: i128 = 1 << 16;
const HIGHEST_RANK: usize = 4;

pub const STEP: Step = Step {
    name: "Matrix.biject",
    params: &[Param::required("function", ParamType::Text), Param::TARGET, boundary::VAR],
    summary: "Stores each cell of an array at the position that a function of the file gives. Like `MINDEX2`, it takes \
              the lengths and then the subscripts; the lengths may be left out. The target is as for `Matrix.tile`.",
    condition: "As for `Matrix.tile`, and the function is one `return` that gives each cell its own position in the \
                array. That is proved if it reorders or reverses dimensions, or if the array has at most 65,536 cells.",
    example: Example {
        c: "\
static int by_column(int m, int n, int i, int j) { return j * m + i; }
void kernel(int n, float *out) {
  float a[8][5];
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 5; j++) a[i][j] = i * n - j;
  for (int i = 0; i < 8; i++) out[i] = a[i][i % 5];
}
",
        script: r#"Matrix.biject("by_column", [cVarDef("a")])"#,
    },
    run: |session, args| {
        let function: String = args.get("function")?;
        boundary::for_each_buffer(session, args, |session, id| biject(session, id, &function))
    },
};

/// The dimensions from the slowest to the fastest, each with whether it runs backwards.
type Order = Vec<(usize, bool)>;

enum Formula {
    Reordering(Order),
    /// The value that the function returns, over its parameters.
    Returned(Term),
}

pub fn biject(session: &mut Session, id: NodeId, name: &str) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(name).arg(id), |edit| {
        let buffer = Buffer::declared_at(edit, id)?;
        require_matrix(edit, &buffer)?;
        let (lengths, definition) = (&buffer.lengths, index_function(edit, name, &buffer)?);
        let Some(function) = definition.as_function() else { return Ok(()) };
        let formula =
            edit.prove(|_| prove(function, lengths).map_err(|error| error.at(&definition, "this function")))?;
        edit.because(format!("`{name}` gives each cell its own position"));

        let fills: Vec<Vec<&Var>> = buffer.scope.descendants().filter_map(|term| filling(term, &buffer)).collect();
        let is_fill = |at: &[Term]| {
            fills.iter().any(|indices| at.iter().map(Term::as_read).eq(indices.iter().copied().map(Some)))
        };
        let position = |at: &[Term]| match &formula {
            _ if is_fill(at) => flattened(at, lengths),
            Some(Formula::Reordering(order)) => reordered(order, at, lengths),
            Some(Formula::Returned(value)) => applied(function, value, lengths, at),
            None => Term::call(Term::var(&function.var), arguments(function, lengths, at)),
        };
        let size = lengths[1..].iter().fold(lengths[0].clone(), |size, length| compute(BinOp::Mul, &size, length));
        let scope = reindex(edit, &buffer, &[size], &|at| vec![position(at)])?;
        edit.replace(scope.id(), scope)
    })
}

/// The indices of a nest that only stores one constant, with a loop for each dimension. If they are its subscripts, it
/// fills the array, wherever the cells lie.
fn filling<'a>(term: &'a Term, buffer: &Buffer) -> Option<Vec<&'a Var>> {
    let (mut term, mut indices) = (term, vec![]);
    for length in &buffer.lengths {
        let header = term.as_loop().filter(|header| header.declares && header.comparison == BinOp::Lt)?;
        let [only] = header.body.statements() else { return None };
        let counts = (header.start.constant_value(), header.step.constant_value()) == (Some(0), Some(1));
        (counts && unwidened(&header.stop).same_as(unwidened(length))).then_some(())?;
        indices.push(&header.index);
        term = only;
    }
    let Kind::Set { place, op: None, value } = term.kind() else { return None };
    let is_cell = subscripted(place, buffer.rank()).is_some_and(|(holder, _)| holder.as_var() == Some(&buffer.var));
    let is_constant = value.constant_value().is_some() || matches!(value.kind(), Kind::Float(_));
    (is_cell && is_constant && mentions(term, &buffer.var) == 1).then_some(indices)
}

fn index_function(program: &Program, name: &str, buffer: &Buffer) -> Result<Term> {
    let rank = buffer.lengths.len();
    let is_suitable = |function: &Function| {
        let result = Term::call(Term::var(&function.var), vec![]);
        [rank, 2 * rank].contains(&function.params.len())
            && function.params.iter().map(Var::ty).chain([result.ty()]).all(|ty| ty.as_int().is_some())
    };
    let found = program.function_named(name).filter(|term| term.as_function().is_some_and(is_suitable));
    found.cloned().ok_or_else(|| {
        Diagnostic::unusable(format!("the file defines no `{name}` from {} integers to an integer", 2 * rank))
            .at(&buffer.declaration, "it takes this array's lengths, then its subscripts")
    })
}

fn arguments(function: &Function, lengths: &[Term], at: &[Term]) -> Vec<Term> {
    [lengths, at].concat().split_off(2 * at.len() - function.params.len())
}

fn applied(function: &Function, value: &Term, lengths: &[Term], at: &[Term]) -> Term {
    let values = function.params.iter().zip(arguments(function, lengths, at));
    value.replace_vars(
        &BTreeMap::new(),
        &values.map(|(param, value)| (param.clone(), value.converted(param.ty()))).collect(),
    )
}

fn reordered(order: &Order, at: &[Term], lengths: &[Term]) -> Term {
    let subscript = |&(dim, is_reversed): &(usize, bool)| match is_reversed {
        true => compute(BinOp::Sub, &compute(BinOp::Sub, &lengths[dim], &Term::int(1)), &at[dim]),
        false => at[dim].clone(),
    };
    let lengths: Vec<Term> = order.iter().map(|(dim, _)| lengths[*dim].clone()).collect();
    flattened(&order.iter().map(subscript).collect::<Vec<_>>(), &lengths)
}

fn prove(function: &Function, lengths: &[Term]) -> Result<Formula> {
    let unproved = |why: &str| {
        Diagnostic::refused(format!("`{}` is not proved to be a bijection: {why}", function.var))
            .help("if it is one, give the step `trust=\"why it holds\"`")
    };
    let returned = match function.body.statements() {
        [only] if matches!(only.kind(), Kind::Return(Some(_))) => only.child(0),
        _ => return Err(unproved("its body is not one `return`")),
    };
    let value = returned.duplicate().converted(Term::call(Term::var(&function.var), vec![]).ty());
    if let Some(order) = reordering(function, &value, lengths) {
        return Ok(Formula::Reordering(order));
    }
    let sizes: Option<Vec<i128>> = lengths.iter().map(Term::constant_value).collect();
    let count = sizes.as_ref().and_then(|sizes| sizes.iter().try_fold(1, |count: i128, size| count.checked_mul(*size)));
    let (Some(sizes), Some(count @ ..=MOST_CELLS_TRIED)) = (sizes, count) else {
        return Err(unproved("it does more than reorder dimensions, and the array is too large to try each cell"));
    };
    let mut owners = BTreeMap::new();
    for cell in 0..count {
        let at: Vec<i128> =
            (0..sizes.len()).map(|dim| cell / sizes[dim + 1..].iter().product::<i128>() % sizes[dim]).collect();
        let subscripts: Vec<Term> = at.iter().map(|&at| Term::int(at)).collect();
        let position =
            applied(function, &value, lengths, &subscripts).constant_value().filter(|at| (0..count).contains(at));
        let position =
            position.ok_or_else(|| unproved(&format!("the cell {at:?} has no constant position in the array")))?;
        if let Some(other) = owners.insert(position, at.clone()) {
            let message = format!("`{}` puts both {other:?} and {at:?} at position {position}", function.var);
            return Err(Diagnostic::refused(message));
        }
    }
    Ok(Formula::Returned(value))
}

/// The order of dimensions whose row-major position is the function's value, as a polynomial.
fn reordering(function: &Function, value: &Term, lengths: &[Term]) -> Option<Order> {
    let unknown = |_| Term::read(&Var::local("x", Type::int()));
    let lengths: Vec<Term> =
        lengths.iter().map(|length| length.constant_value().map_or_else(|| unknown(0), Term::int)).collect();
    let at: Vec<Term> = (0..lengths.len()).map(unknown).collect();
    let mut orders = vec![Order::new()];
    for _ in 0..Some(at.len()).filter(|&rank| rank <= HIGHEST_RANK)? {
        let next = (0..at.len()).flat_map(|dim| [(dim, false), (dim, true)]);
        let extended = orders.iter().flat_map(|order| {
            let unused = next.clone().filter(|(dim, _)| order.iter().all(|(used, _)| used != dim));
            unused.map(|next| [&order[..], &[next]].concat())
        });
        orders = extended.collect();
    }
    let given = applied(function, value, &lengths, &at).converted(&Type::long());
    orders.into_iter().find(|order| {
        let difference = Term::binary(BinOp::Sub, given.clone(), reordered(order, &at, &lengths));
        Problem::new(&difference, &Scope::default(), &|_| false, false).is_ok_and(|problem| problem.is_zero())
    })
}
