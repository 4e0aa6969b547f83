//! Every constraint that a target can hold. The bindings and the manual are made from this table.

mod matchers;

pub(super) use matchers::is_array_cell;

use super::{Count, Meaning, Target};
use crate::{Args, Param, ParamType};
use matchers::*;
use optitrust_ast::{Kind, Result};
use optitrust_kernel::{Position, body_of};

pub struct ConstraintForm {
    pub name: &'static str,
    /// `None` for a constraint that is written without parentheses.
    pub params: Option<&'static [Param]>,
    pub summary: &'static str,
    pub(super) meaning: fn(&Args) -> Result<Meaning>,
}

impl ConstraintForm {
    pub fn signature(&self) -> String {
        self.params.map_or(self.name.to_owned(), |params| crate::args::signature(self.name, params))
    }
}

type Build = fn(&Args) -> Result<Meaning>;

const fn form(name: &'static str, params: &'static [Param], summary: &'static str, meaning: Build) -> ConstraintForm {
    ConstraintForm { name, params: Some(params), summary, meaning }
}

const fn word(name: &'static str, summary: &'static str, meaning: Build) -> ConstraintForm {
    ConstraintForm { name, params: None, summary, meaning }
}

/// A parameter that must match somewhere in one part of the term.
const fn part(name: &'static str) -> Param {
    Param::optional(name, ParamType::Target, "[]")
}

const NAME: Param = Param::optional("name", ParamType::Text, "\"\"");
const NAMES: Param = Param::required("names", ParamType::List(&ParamType::Text));
const PATTERN: Param = Param::required("pattern", ParamType::Text);
const TEXT: Param = Param::required("text", ParamType::Text);
const FIELD: Param = Param::optional("field", ParamType::Text, "\"\"");
const TYPE: Param = Param::optional("typ", ParamType::Text, "\"\"");
const NUMBER: Param = Param::required("n", ParamType::Int);
const WHOLE: Param = Param::optional("substr", ParamType::Bool, "False");
const PARTIAL: Param = Param::optional("substr", ParamType::Bool, "True");
const TARGETS: Param = Param::required("targets", ParamType::List(&ParamType::Target));
const LOOP: &[Param] = &[NAME, part("body"), part("start"), part("stop"), part("step")];

#[rustfmt::skip]
pub const FORMS: &[ConstraintForm] = &[
    form("cFor", LOOP, "a counting `for` loop over the index `name`", for_loop),
    form("cFors", &[NAMES], "a `for` loop over one of these indices", for_loop),
    form("cForBody", LOOP, "the body of such a loop", |args| then_body(for_loop(args)?)),
    form("cWhile", &[part("cond"), part("body")], "any other loop: `while`, `do` or `for`", while_loop),
    form("cIf", &[part("cond"), part("then_"), part("else_")], "an `if` statement", branch),
    form("cReturn", &[], "a `return` statement", |_| search("return", |term, _| matches!(term.kind(), Kind::Return(_)))),

    form("cFunDef", &[NAME, part("body")], "the definition of a function", function),
    form("cFunDefs", &[NAMES], "the definition of one of these functions", function),
    form("cFunDefReg", &[PATTERN], "the definition of a function whose name matches", function),
    form("cTopFunDef", &[NAME, part("body")], "the same as `cFunDef`, since C has no nested functions", function),
    form("cTopFunDefs", &[NAMES], "the same as `cFunDefs`", function),
    form("cTopFunDefReg", &[PATTERN], "the same as `cFunDefReg`", function),
    form("cTopFunDefAndDecl", &[NAME], "the definition and the prototypes of a function", function_or_prototype),
    form("cTopFunDefAndDeclReg", &[PATTERN], "the same, for the functions whose names match", function_or_prototype),
    form("cFunBody", &[NAME], "the body of a function", |args| then_body(function(args)?)),
    form("cTopFunBody", &[NAME], "the same as `cFunBody`", |args| then_body(function(args)?)),
    form("cCall", &[NAME, part("args")], "a call of a function", call),
    form("cCalls", &[NAMES], "a call of one of these functions", call),
    form("cFun", &[NAME, part("args")], "the same as `cCall`", call),
    form("cFuns", &[NAMES], "the same as `cCalls`", call),
    word("cAny", "an `ANY(n)`, which `Specialize.any` can replace", |_| search("call", |term, _| matches!(term.kind(), Kind::Call(callee, _) if callee.as_var().is_some_and(|function| function.name() == "ANY")))),
    form("cTypDef", &[NAME], "a `typedef`, or the definition of a tagged structure", type_definition),

    form("cVarDef", &[NAME, part("body"), TYPE], "the declaration of a variable; `body` is its initialiser", declaration),
    form("cVarDefs", &[NAMES], "the declaration of one of these variables", declaration),
    form("cVarDefReg", &[PATTERN], "the declaration of a variable whose name matches", declaration),
    form("cInit", &[], "the initialiser of a declaration", |_| Ok(Meaning::Sequence(vec![search("any declaration", |term, _| matches!(term.kind(), Kind::Let(..)))?, initialiser()?]))),
    form("cVarInit", &[NAME], "the initialiser of that variable", |args| Ok(Meaning::Sequence(vec![declaration(args)?, initialiser()?]))),
    form("cVar", &[NAME], "a use of a variable, read or written", variable),
    form("cVars", &[NAMES], "a use of one of these variables", variable),
    form("cVarReg", &[PATTERN], "a use of a variable whose name matches", variable),
    form("cInt", &[NUMBER], "an integer constant", integer),

    form("cRead", &[part("addr"), TYPE], "a read of a variable, cell or field", |args| read(args, any_place(args, "addr")?)),
    form("cWrite", &[part("lhs"), part("rhs"), TYPE], "an assignment, also with `+=` or `++`", |args| write(args, any_place(args, "lhs")?)),
    form("cReadVar", &[NAME], "a read of a variable", |args| read(args, whole_variable(args)?)),
    form("cWriteVar", &[NAME], "an assignment to a variable", |args| write(args, whole_variable(args)?)),
    form("cArrayRead", &[NAME, part("index")], "a read of a cell of an array", |args| read(args, array_cell(args)?)),
    form("cArrayWrite", &[NAME, part("index")], "an assignment to a cell of an array", |args| write(args, array_cell(args)?)),
    form("cFieldRead", &[FIELD, part("base")], "a read of a field", |args| read(args, record_field(args)?)),
    form("cFieldWrite", &[FIELD, part("base")], "an assignment to a field", |args| write(args, record_field(args)?)),
    form("cPlusEq", &[part("lhs"), part("rhs")], "a `+=`", |args| plus_equal(args, any_place(args, "lhs")?)),
    form("cPlusEqVar", &[NAME], "a `+=` on that variable or on one of its cells", |args| plus_equal(args, rooted(args)?)),

    form("sExpr", &[TEXT, WHOLE], "an expression with this text, spaces aside; with `substr`, the smallest that has it", expression_text),
    form("sExprRegexp", &[PATTERN, WHOLE], "an expression whose text matches", expression_text),
    form("sInstr", &[TEXT, PARTIAL], "a statement that has this text, spaces aside; for a loop or branch, in its header", statement_text),
    form("sInstrRegexp", &[PATTERN, PARTIAL], "a statement whose text matches", statement_text),
    form("cMark", &[NAME], "a term with this mark", mark),
    form("cMarks", &[NAMES], "a term with one of these marks", mark),
    form("cLabel", &[NAME], "the statement with this C label", label),

    form("cOr", &[TARGETS], "what any of the targets matches", |args| Ok(Meaning::Or(args.get("targets")?))),
    form("cAnd", &[TARGETS], "what all the targets match", |args| Ok(Meaning::And(args.get("targets")?))),
    form("cTarget", &[Param::TARGET], "a whole target as one constraint", |args| Ok(sequence(&args.target()?))),
    word("cStrict", "the next constraint matches a direct part, or a statement of the body, and nothing deeper", |_| Ok(Meaning::Strict)),

    word("dBody", "goes to the body of a loop or function", |_| go(body_of)),
    word("dLHS", "goes to the left side of an assignment or operator", |_| go(|term| side(term, 0))),
    word("dRHS", "goes to the right side, or to an initialiser", |_| go(|term| side(term, 1))),
    word("dInit", "goes to the initialiser of a declaration", |_| initialiser()),
    word("dCond", "goes to the condition of an `if`, `?:` or `while`", |_| go(|term| alternative(term, 0))),
    word("dThen", "goes to the first branch", |_| go(|term| alternative(term, 1))),
    word("dElse", "goes to the second branch", |_| go(|term| alternative(term, 2))),
    word("dForStart", "goes to the first value of a loop's index", |_| go(|term| Some(&term.as_loop()?.start))),
    word("dForStop", "goes to a loop's bound", |_| go(|term| Some(&term.as_loop()?.stop))),
    word("dForStep", "goes to a loop's step", |_| go(|term| Some(&term.as_loop()?.step))),
    form("dArg", &[NUMBER], "goes to argument `n` of a call, from 0", argument),
    form("dChild", &[NUMBER], "goes to part `n` of any term, from 0: a statement, in a block", child),

    word("tBefore", "the place before the matched statement", |_| Ok(Meaning::Position(Position::Before))),
    word("tAfter", "the place after it", |_| Ok(Meaning::Position(Position::After))),
    word("tFirst", "the start of the matched block, loop or function", |_| Ok(Meaning::Position(Position::First))),
    word("tLast", "its end", |_| Ok(Meaning::Position(Position::Last))),

    word("nbMulti", "one match or more", |_| Ok(Meaning::Count(Count::AtLeastOne))),
    word("nbAny", "any number of matches, or none", |_| Ok(Meaning::Count(Count::Any))),
    form("nbExact", &[NUMBER], "exactly `n` matches", |args| Ok(Meaning::Count(Count::Exactly(args.get("n")?)))),
    word("occFirst", "the first match", |_| Ok(Meaning::Count(Count::Occurrence(0)))),
    word("occLast", "the last match", |_| Ok(Meaning::Count(Count::Occurrence(-1)))),
    form("occIndex", &[NUMBER], "match `n`, from 0; negative from the end", |args| Ok(Meaning::Count(Count::Occurrence(args.get("n")?)))),
];

fn sequence(target: &Target) -> Meaning {
    Meaning::Sequence(target.meanings().into_iter().cloned().collect())
}

fn then_body(owner: Meaning) -> Result<Meaning> {
    Ok(Meaning::Sequence(vec![owner, go(body_of)?]))
}
