mod extent;
mod extrema;
mod fields;
mod null_test;
mod uses;

use crate::{
    Args, Call, Example, Param, ParamType, Session, Step, Value,
    layout::{
        array_of,
        boundary::local_copy,
        buffer::{Buffer, declaration_of},
        reindex::{compute, flattened, split_row},
        steady::is_steady,
    },
};
use extent::Extent;
use fields::Member;
use optitrust_analysis::{Assumption, CTest};
use optitrust_ast::{BinOp, Diagnostic, Loop, NodeId, Result, Storage, Term, Type, Var};
use optitrust_kernel::{Choice, Edit, Position, Program};
use uses::{Monoid, Uses};

const MOST_THREADS: &str = "omp_get_max_threads()";
/// Keeps the size of the new array far from overflow.
const MOST_COPIES: i128 = 1 << 16;

pub const STEP: Step = Step {
    name: "Matrix.delocalize",
    params: &[
        Param::required("var", ParamType::Text),
        Param::TARGET,
        Param::optional("into", ParamType::Text, "None"),
        Param::optional("dim", ParamType::Code, "\"omp_get_max_threads()\""),
        Param::optional("last", ParamType::Bool, "False"),
        Param::optional("index", ParamType::Text, "None"),
        Param::optional("indices", ParamType::List(&ParamType::Text), "[]"),
        Param::optional("acc", ParamType::Text, "None"),
        Param::optional("ops", ParamType::Any, "None"),
        Param::optional("alloc_instr", ParamType::Target, "None"),
        Param::optional("field", ParamType::Text, "None"),
    ],
    summary: "Makes a statement accumulate into `dim` copies of each cell of `var`: `a[e] += v` becomes \
              `into[ANY(dim)][e] += v`, with the new dimension first unless `last`. Loops before and after, marked \
              `INTO_init` and `INTO_combine`, clear the copies and add them up; `index`, `indices` and `acc` name their \
              variables. A minimum or maximum is written with `if`, `?:`, `fmin` or `fmax`. Each field that is \
              assigned, as in `a[e].x += v`, gets its own copies, or only `field`; with several, their names end \
              in the field's. For whole structures, `ops` names two functions, which make an empty one and merge the second into \
              the first. `alloc_instr` targets the allocation of a pointer that is not declared with one.",
    condition: "The statement only accumulates into `var`, by one operation that is exact or allowed by `--fp relaxed`. \
                Nothing else in it reaches those cells, it does not jump out, and the extent is known. Whole \
                structures need `trust=`.",
    example: Example {
        c: "\
void kernel(int n, const unsigned char *restrict pixels, int *restrict counts) {
  for (int i = 0; i < n; i++) counts[pixels[i] % 4]++;
}
",
        script: r#"Matrix.delocalize("counts", [cFor("i")], into="per_thread")
Specialize.any("omp_get_thread_num()", [cAny])
Omp.parallel_for([cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, |session, id| delocalize(session, id, args)),
};

fn delocalize(session: &mut Session, id: NodeId, args: &Args) -> Result<()> {
    let (program, name) = (session.program(), args.get::<String>("var")?);
    let ((block, range), var) = (program.statements_at(id)?, Uses::variable(program, id, &name)?);
    let mut members = fields::assigned(&block.statements()[range], &var);
    if let Some(field) = args.get::<Option<String>>("field")? {
        members.retain(|member| member.join(".") == field);
        if members.is_empty() {
            return Err(Diagnostic::refused(format!("the code assigns no field `{field}` of `{name}`"))
                .at(&program.term(id)?, "the target"));
        }
    }
    let into: Option<String> = args.get("into")?;
    members.iter().try_for_each(|member| {
        let own = |into: &String| if members.len() > 1 { format!("{into}_{}", member.join("_")) } else { into.clone() };
        delocalize_member(session, id, member, into.as_ref().map(own), args)
    })
}

fn delocalize_member(
    session: &mut Session,
    id: NodeId,
    member: &Member,
    into: Option<String>,
    args: &Args,
) -> Result<()> {
    let mut name: String = args.get("var")?;
    // Where only a box of several dimensions describes the cells, a copy of that box has a known extent.
    let uses = Uses::find(session.program(), id, &name, member, &args.get("ops")?)?;
    if let Err(unknown) = Extent::of(session.program(), &uses, args) {
        let copy = session.attempt(|session| local_copy(session, id, &name)).map_err(|_| unknown)?;
        name = session.program().term(copy)?.declared()[0].name().into();
    }
    let mut call = Call::new(STEP.name).arg(name.as_str()).arg(id);
    for param in &STEP.params[2..] {
        let value: Value = match param.name {
            "into" => into.clone().into(),
            "field" => (!member.is_empty()).then(|| member.join(".")).into(),
            name => args.get(name)?,
        };
        call = call
            .named(param.name, Some(value).filter(|value| ![Value::Bool(false), Value::List(vec![])].contains(value)));
    }
    session.basic(call, |edit| {
        let uses = Uses::find(edit, id, &name, member, &args.get("ops")?)?;
        let (first, var) = (uses.statements()[0].id(), &uses.var);
        let mut extent = Extent::of(edit, &uses, args)?;
        edit.prove(|edit| {
            extent.doubt.take().map_or(Ok(()), Err)?;
            let mut proof = edit.proof(first)?;
            uses.prove(edit, &mut proof)?;
            edit.because(format!("the statement only accumulates into `{var}`, in an order that does not matter"));
            Ok(())
        })?;
        edit.proof(first)?.assume(std::mem::take(&mut extent.premises));

        let stem = Vec::from_iter([var.name()].into_iter().chain(member.iter().map(|name| &**name))).join("_");
        let into = edit.name_or_fresh(into.as_deref(), &format!("{stem}_copies"), first)?;
        let (count, declarations) = count(edit, &args.code_text("dim", edit)?, &mut extent, first)?;
        let is_last: bool = args.get("last")?;
        let lengths = with_copy(extent.lengths.clone(), count.clone(), is_last);
        let cell = uses.copy_type();
        let (array, declaration) = match &extent.allocated {
            Some(buffer) => buffer.similar(&into, &cell, &lengths, None),
            None => {
                let array = Var::new(&into, array_of(&cell, &lengths), Storage::Scratch, None);
                (array.clone(), Term::declare(&array, None))
            }
        };
        let copies = Copies { uses: &uses, extent: &extent, array: &array, count: &count, is_last };
        let names = Names::of(edit, args, &extent, &uses.monoid, first)?;
        let rewritten = uses.rewritten(
            &|subscripts| copies.cell_of_use(subscripts, edit.any_below(&count)),
            &["best", "candidate"].map(|stem| edit.fresh_name(stem, first)),
        );
        let marked =
            |term: Term, role: &str| term.with_notes(|notes| notes.marks.push(format!("{into}_{role}").into()));
        let mut statements = vec![marked(copies.clearing(&names), "init")];
        statements.extend(rewritten);
        statements.push(marked(copies.combining(&names), "combine"));
        let declarations = [declarations, vec![declaration]].concat();
        if extent.allocated.is_none() {
            statements.splice(0..0, declarations.clone());
        }
        edit.splice_range(uses.block.id(), uses.range.clone(), statements)?;

        if let Some((declaration, lengths)) = &extent.bound_lengths {
            edit.insert(Position::Before(*declaration), lengths.clone())?;
        }
        if let Some(buffer) = &extent.allocated {
            let both = [std::slice::from_ref(&buffer.declaration), &declarations].concat();
            let now = Buffer { scope: edit.term(buffer.scope.id())?, ..buffer.clone() };
            let scope = now.succeeded(edit, &both, &[var.clone(), array.clone()])?;
            edit.replace(scope.id(), scope)?;
        }
        let subscripts = uses.found.iter().filter_map(|(_, place)| uses.subscripts(place)?.pop());
        let columns = subscripts.filter(|_| !is_last && lengths.len() == 2).map(|subscript| subscript.id());
        edit.note_delocalized(array.clone(), columns.collect());
        Ok(())
    })
}

/// The number of copies, and any declaration that it needs. One that is not known at the allocation gets a buffer.
fn count(edit: &mut Edit, text: &str, extent: &mut Extent, first: NodeId) -> Result<(Term, Vec<Term>)> {
    if text.split_whitespace().collect::<String>() == MOST_THREADS {
        let threads = Var::local(&edit.fresh_name("threads", first), Type::int().constant());
        return Ok((Term::read(&threads), vec![Term::declare(&threads, Some(Choice::MostThreads.call(None)))]));
    }
    let count = edit.parse_at(text, first).map_err(|error| error.context("in `dim`"))?;
    let known = known_value(edit, &count);
    let is_valid = known.is_none_or(|count| (1..=MOST_COPIES).contains(&count));
    if count.ty().as_int().is_none() || !is_valid {
        return Err(Diagnostic::unusable(format!("`dim` must be an integer from 1 to {MOST_COPIES}, not `{text}`")));
    }
    if !is_steady(edit, &count, first)? {
        return Err(Diagnostic::refused(format!("`{text}` may change while the copies are in use"))
            .at(&edit.term(first)?, "the target")
            .help("read it into a constant first"));
    }
    if known.is_none() {
        edit.prove(|edit| {
            if !optitrust_analysis::is_speculable(&count) {
                return Err(Diagnostic::refused(format!("`{text}` might overflow or trap")).help("use a variable"));
            }
            let test = |op, limit| Term::binary(op, count.duplicate(), Term::int(limit));
            let test = Term::binary(BinOp::And, test(BinOp::Ge, 1), test(BinOp::Le, MOST_COPIES));
            edit.assume(vec![Assumption::Test(CTest(test))], first)
        })?;
    }
    if let Some(buffer) = &extent.allocated {
        let visible = edit.visible_at(buffer.declaration.id())?;
        if !count.free_vars().iter().all(|var| visible.contains(var)) {
            extent.leave_allocation();
        }
    }
    Ok((count, vec![]))
}

/// The value of a constant expression, which may name `const` variables.
fn known_value(program: &Program, term: &Term) -> Option<i128> {
    let mut value = |part: &Term| {
        let var = part.as_read().filter(|var| var.ty().qualifiers.constant)?;
        let declaration = program.term(declaration_of(program, var)?).ok()?;
        Some(Term::int(declaration.children().first()?.constant_value()?).cast(var.ty()))
    };
    term.rewrite(&mut value).constant_value()
}

fn with_copy<T>(mut items: Vec<T>, copy: T, is_last: bool) -> Vec<T> {
    items.insert(if is_last { items.len() } else { 0 }, copy);
    items
}

/// The variables of the new loops.
struct Names {
    cells: Vec<String>,
    copy: String,
    sum: String,
}

impl Names {
    fn of(program: &Program, args: &Args, extent: &Extent, monoid: &Monoid, first: NodeId) -> Result<Self> {
        let indices: Vec<String> = args.get("indices")?;
        if !indices.is_empty() && indices.len() != extent.lengths.len() {
            return Err(Diagnostic::unusable(format!("`indices` must name {} indices", extent.lengths.len())));
        }
        // The loops have scopes of their own, so they may share a name with other loops.
        let visible = program.visible_at(first)?;
        let name = |asked: Option<String>, stem: &str| match (asked, program.function_around(first)?) {
            (Some(name), function)
                if function.descendants().flat_map(Term::declared).any(|var| var.name() == name)
                    && !visible.iter().any(|var| var.name() == name) =>
            {
                Ok(name)
            }
            (asked, _) => program.name_or_fresh(asked.as_deref(), stem, first),
        };
        let stems = ["plane", "row", "cell"].into_iter().rev().chain(std::iter::repeat("block"));
        let stems: Vec<&str> = stems.take(extent.lengths.len()).collect();
        let cells = stems.into_iter().rev().enumerate().map(|(at, stem)| name(indices.get(at).cloned(), stem));
        let cells = cells.collect::<Result<_>>()?;
        let total = if matches!(monoid, Monoid::Operator(BinOp::Min | BinOp::Max)) { "best" } else { "sum" };
        Ok(Self { cells, copy: name(args.get("index")?, "copy")?, sum: name(args.get("acc")?, total)? })
    }
}

struct Copies<'a> {
    uses: &'a Uses,
    extent: &'a Extent,
    array: &'a Var,
    count: &'a Term,
    is_last: bool,
}

/// A loop's index and its bound.
type Counter = (Var, Term);

fn counter(name: &str, length: &Term) -> Counter {
    let is_int = length.ty().promoted().same_as(&Type::int());
    let ty = if is_int { Type::int() } else { Type::long() };
    (Var::local(name, ty.clone()), if is_int { length.clone() } else { length.clone().converted(&ty) })
}

fn nest(counters: &[Counter], body: Vec<Term>) -> Term {
    let wrap = |body, (index, stop): &Counter| vec![Loop::counting(index, Term::int(0), stop.clone(), body).into()];
    match &counters.iter().rev().fold(body, wrap)[..] {
        [only] => only.duplicate(),
        statements => Term::seq(statements.to_vec()).duplicate(),
    }
}

impl Copies<'_> {
    /// The cell of the new array for one subscript in each of the extent's dimensions.
    fn cell(&self, subscripts: Vec<Term>, copy: Term) -> Term {
        let subscripts = with_copy(subscripts, copy, self.is_last);
        if self.extent.allocated.is_none() {
            return subscripts.into_iter().fold(Term::var(self.array), Term::index);
        }
        let lengths = with_copy(self.extent.lengths.clone(), self.count.clone(), self.is_last);
        Term::var(self.array).index(flattened(&subscripts, &lengths))
    }

    /// The same, for the subscripts that the code has.
    fn cell_of_use(&self, mut subscripts: Vec<Term>, copy: Term) -> Term {
        let lengths = &self.extent.lengths;
        if self.extent.start != 0 {
            subscripts[0] = compute(BinOp::Add, &subscripts[0], &Term::int(-self.extent.start));
        }
        // A flat subscript keeps its rows where it shows them. The position is the same either way.
        while subscripts.len() < lengths.len() {
            let split = split_row(&subscripts[0], &lengths[lengths.len() - subscripts.len()]);
            let (row, column) = split.unwrap_or_else(|| (Term::int(0), subscripts[0].clone()));
            subscripts.splice(..1, [row, column]);
        }
        self.cell(subscripts, copy)
    }

    fn counters(&self, names: &Names) -> (Vec<Counter>, Counter, Term) {
        let cells = names.cells.iter().zip(&self.extent.lengths).map(|(name, length)| counter(name, length));
        let (cells, copy): (Vec<Counter>, _) = (cells.collect(), counter(&names.copy, self.count));
        let place = self.cell(cells.iter().map(|(index, _)| Term::read(index)).collect(), Term::read(&copy.0));
        (cells, copy, place)
    }

    fn clearing(&self, names: &Names) -> Term {
        let (cells, copy, place) = self.counters(names);
        let clear = match &self.uses.monoid {
            Monoid::Operator(_) => place.set(self.uses.identity()),
            Monoid::Functions { clear, .. } => Term::call(Term::var(clear), vec![place.address()]),
        };
        nest(&with_copy(cells, copy, self.is_last), vec![clear])
    }

    fn combining(&self, names: &Names) -> Term {
        let (cells, copy, place) = self.counters(names);
        let mut subscripts: Vec<Term> = cells.iter().map(|(index, _)| Term::read(index)).collect();
        if subscripts.len() > self.uses.rank {
            subscripts = vec![flattened(&subscripts, &self.extent.lengths)];
        }
        if self.extent.start != 0 {
            subscripts[0] = compute(BinOp::Sub, &subscripts[0], &Term::int(-self.extent.start));
        }
        let original =
            fields::within(subscripts.into_iter().fold(Term::var(&self.uses.var), Term::index), &self.uses.member);
        let body = match &self.uses.monoid {
            Monoid::Functions { merge, .. } => {
                vec![nest(&[copy], vec![Term::call(Term::var(merge), vec![original.address(), place.address()])])]
            }
            &Monoid::Operator(op @ (BinOp::Min | BinOp::Max)) => {
                let (best, identity) = (Var::local(&names.sum, self.uses.copy_type()), self.uses.identity());
                let keep = |test: Term, value: Term, place: Term| Term::branch(test, vec![place.set(value)], vec![]);
                let of_copies =
                    keep(extrema::beats(op, place.clone().get(), Term::read(&best)), place.get(), Term::var(&best));
                // As below, a cell that the statement left alone is not even read.
                let is_used = Term::binary(BinOp::Ne, Term::read(&best), identity.clone());
                let is_better =
                    Term::binary(BinOp::And, is_used, extrema::beats(op, Term::read(&best), original.clone().get()));
                let store = keep(is_better, Term::read(&best), original.duplicate());
                vec![Term::declare(&best, Some(identity)), nest(&[copy], vec![of_copies]), store]
            }
            Monoid::Operator(op) => {
                let (sum, identity) = (Var::local(&names.sum, self.uses.copy_type()), self.uses.identity());
                let mut store = original.update(Some(*op), Term::read(&sum));
                // A cell that the statement left alone may not exist, or be another thread's.
                if !self.extent.is_own {
                    store =
                        Term::branch(Term::binary(BinOp::Ne, Term::read(&sum), identity.clone()), vec![store], vec![]);
                }
                let add = Term::var(&sum).update(Some(*op), place.get());
                vec![Term::declare(&sum, Some(identity)), nest(&[copy], vec![add]), store]
            }
        };
        nest(&cells, body)
    }
}
