//! Rules as text: `name: types; left => right if conditions; when it holds`. See `rules/arith/README.md`.

use super::{
    expr::{Expr, Op, Ty},
    syntax::{self, Names, Syntax},
};
use optitrust_ast::{Diagnostic, Result, SourceFile, Span};
use std::sync::{Arc, LazyLock};

macro_rules! rule_files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../arith/", $name)))),*] };
}

const SHIPPED: [(&str, &str); 6] =
    rule_files!["ring.rules", "division.rules", "bits.rules", "order.rules", "casts.rules", "functions.rules"];

/// The checker's own rules: constant folding with ranges, and equality of polynomial normal forms.
pub const FOLD: &str = "fold";
pub const RING: &str = "ring";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holds {
    /// Bit for bit, and the right side is defined whenever the left is.
    Always,
    /// For integers, if neither side overflows.
    NoOverflow,
    /// For floating point, as an identity of real numbers.
    Relaxed,
}

#[derive(Clone, Copy, Debug)]
enum Test {
    IsTrue,
    IsConstant,
    /// For floating point, one whose inverse is also exact.
    IsPowerOfTwo,
    /// The value is within its own type.
    Fits,
}

/// A rule at one choice of its types. Its atoms are its variables.
#[derive(Debug)]
pub(super) struct Instance {
    pub left: Expr,
    pub right: Expr,
    pub variables: Vec<Expr>,
    pub holds: Holds,
    conditions: Vec<(Test, Expr)>,
}

#[derive(Debug)]
pub struct Rule {
    pub name: String,
    /// The rule's line, without its comment.
    pub text: String,
    /// Whether the user supplied it, so that nothing has tested it.
    pub is_trusted: bool,
    pub(super) is_two_way: bool,
    pub(super) instances: Vec<Instance>,
}

/// The shipped rules, and any that the user adds.
#[derive(Clone, Debug)]
pub struct RuleSet(Vec<Arc<Rule>>);

impl Default for RuleSet {
    fn default() -> Self {
        static RULES: LazyLock<RuleSet> = LazyLock::new(|| {
            let mut rules = RuleSet(vec![]);
            for (name, text) in SHIPPED {
                rules.read(&SourceFile::new(name, text), false).expect("the shipped rules are tested");
            }
            rules
        });
        RULES.clone()
    }
}

impl PartialEq for RuleSet {
    fn eq(&self, other: &Self) -> bool {
        self.iter().map(|rule| &rule.text).eq(other.iter().map(|rule| &rule.text))
    }
}

impl RuleSet {
    /// Adds the user's rules. Giving one rule twice is harmless.
    pub fn add(&mut self, file: &Arc<SourceFile>) -> Result<()> {
        self.read(file, true)
    }

    fn read(&mut self, file: &Arc<SourceFile>, is_trusted: bool) -> Result<()> {
        let mut start = 0;
        for line in file.bytes.split_inclusive(|&byte| byte == b'\n') {
            let span = Span::new(file, start..start + line.len()).first_line();
            start += line.len();
            let whole = span.text();
            let text = whole.trim_start_matches('\u{feff}').split('#').next().unwrap_or_default().trim();
            if text.is_empty() {
                continue;
            }
            let unusable = |message: String| Diagnostic::unusable(message).label(&span, "in this rule");
            let rule = Rule::parse(text, is_trusted).map_err(|message| {
                unusable(message).help("a rule reads `halve: real; a / 2 => a * 0.5; always`, on one line")
            })?;
            match self.get(&rule.name) {
                Some(old) if old.text == rule.text => {}
                None if ![FOLD, RING].contains(&rule.name.as_str()) => self.0.push(Arc::new(rule)),
                _ => return Err(unusable(format!("there is already a rule named `{}`", rule.name))),
            }
        }
        Ok(())
    }

    pub fn get(&self, name: &str) -> Option<&Rule> {
        self.iter().find(|rule| rule.name == name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rule> {
        self.0.iter().map(|rule| &**rule)
    }
}

impl Rule {
    fn parse(text: &str, is_trusted: bool) -> std::result::Result<Self, String> {
        let (name, rest) = text.split_once(':').ok_or("a rule starts with its name and a colon")?;
        let name = name.trim();
        if name.is_empty() || !name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
            return Err("a rule's name has only letters, digits and `_`".into());
        }
        let [types, equation, holds] = rest.split(';').collect::<Vec<_>>()[..] else {
            return Err("a rule has three parts between semicolons: its types, its equation and when it holds".into());
        };
        let (equation, conditions) = match equation.split_once(" if ") {
            Some((equation, conditions)) => (equation, syntax::parse_list(conditions)?),
            None => (equation, vec![]),
        };
        let sides = equation.split_once("<=>").or(equation.split_once("=>")).ok_or("expected `=>` or `<=>`")?;
        let (left, right) = (syntax::parse(sides.0)?, syntax::parse(sides.1)?);
        let is_two_way = equation.contains("<=>");
        let holds = holds.split(" or ").map(parse_holds).collect::<std::result::Result<Vec<_>, _>>()?;

        let mut instances = vec![];
        for (ty, other) in parse_types(types)? {
            let wanted = if ty.is_float() { Holds::Relaxed } else { Holds::NoOverflow };
            let holds = [Holds::Always, wanted].into_iter().find(|when| holds.contains(when));
            let holds = holds.ok_or_else(|| format!("the rule does not say when it holds for `{}`", ty.name()))?;
            let mut names = Variables { ty, other, known: vec![], is_closed: false };
            let instance = names.instance(&left, &right, &conditions, holds)?;
            if is_two_way && !instance.variables.iter().all(|variable| instance.right.parts().contains(variable)) {
                return Err("with `<=>`, both sides need the same variables".into());
            }
            instances.push(instance);
        }
        Ok(Self { name: name.to_owned(), text: text.to_owned(), is_trusted, is_two_way, instances })
    }
}

fn parse_holds(word: &str) -> std::result::Result<Holds, String> {
    match word.trim() {
        "always" => Ok(Holds::Always),
        "no_overflow" => Ok(Holds::NoOverflow),
        "relaxed" => Ok(Holds::Relaxed),
        other => Err(format!("expected `always`, `no_overflow` or `relaxed`, not `{other}`")),
    }
}

/// The choices of `T`, each with a `U`: `signed`, or `long from int` for rules with conversions.
fn parse_types(text: &str) -> std::result::Result<Vec<(Ty, Option<Ty>)>, String> {
    let class = |word: &str| {
        match word.trim() {
        "signed" => Ok(vec![Ty::INT, Ty::LONG]),
        "unsigned" => Ok(vec![Ty::UINT, Ty::ULONG]),
        "integer" => Ok(vec![Ty::INT, Ty::LONG, Ty::UINT, Ty::ULONG]),
        "real" => Ok(vec![Ty::Float, Ty::Double]),
        "number" => Ok(vec![Ty::INT, Ty::LONG, Ty::UINT, Ty::ULONG, Ty::Float, Ty::Double]),
        name => Ty::named(name).map(|ty| vec![ty]).ok_or_else(|| {
            format!("`{name}` is no type; use int, long, uint, ulong, float, double, signed, unsigned, integer, real or number")
        }),
    }
    };
    let Some((to, from)) = text.split_once(" from ") else {
        return Ok(class(text)?.into_iter().map(|ty| (ty, None)).collect());
    };
    let from = class(from)?;
    let pairs = class(to)?.into_iter().flat_map(|ty| from.iter().map(move |&other| (ty, Some(other))));
    Ok(pairs.filter(|(ty, other)| Some(*ty) != *other).collect())
}

struct Variables {
    ty: Ty,
    other: Option<Ty>,
    known: Vec<(String, Expr)>,
    /// The left side has been read, so a new name is an error.
    is_closed: bool,
}

impl Variables {
    fn instance(
        &mut self,
        left: &Syntax,
        right: &Syntax,
        conditions: &[Syntax],
        holds: Holds,
    ) -> std::result::Result<Instance, String> {
        let left = left.typed(self.ty, self)?;
        self.is_closed = true;
        let right = right.typed(if matches!(right, Syntax::Number(_)) { left.ty() } else { self.ty }, self)?;
        if left.ty() != right.ty() {
            return Err(format!("the left side has type {} and the right {}", left.ty().name(), right.ty().name()));
        }
        let conditions = conditions.iter().map(|condition| self.condition(condition));
        let conditions = conditions.collect::<std::result::Result<_, _>>()?;
        let variables = self.known.iter().map(|(_, variable)| variable.clone()).collect();
        Ok(Instance { left, right, variables, holds, conditions })
    }

    fn condition(&mut self, condition: &Syntax) -> std::result::Result<(Test, Expr), String> {
        let (test, operand) = match condition {
            Syntax::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
                ("constant", [operand]) => (Test::IsConstant, operand),
                ("power_of_two", [operand]) => (Test::IsPowerOfTwo, operand),
                ("fits", [operand]) => (Test::Fits, operand),
                _ => {
                    return Err(format!(
                        "a condition is a comparison, `constant`, `power_of_two` or `fits`, not `{name}`"
                    ));
                }
            },
            _ => (Test::IsTrue, condition),
        };
        Ok((test, operand.typed(self.ty, self)?))
    }
}

impl Names for Variables {
    fn value(&mut self, name: &str, suggested: Ty) -> std::result::Result<Expr, String> {
        if let Some((_, variable)) = self.known.iter().find(|(known, _)| known == name) {
            return Ok(variable.clone());
        }
        if self.is_closed {
            return Err(format!("`{name}` does not appear on the left side"));
        }
        let variable = Expr::atom(self.known.len(), suggested, None, 0);
        self.known.push((name.to_owned(), variable.clone()));
        Ok(variable)
    }

    fn conversion(&self, name: &str) -> Option<(Ty, Ty)> {
        match name {
            "T" => Some((self.ty, self.other?)),
            "U" => Some((self.other?, self.ty)),
            _ => Some((Ty::named(name)?, self.other.unwrap_or(self.ty))),
        }
    }

    fn infers_numbers(&self) -> bool {
        true
    }
}

impl Instance {
    /// Whether ranges prove the conditions, for these values of the variables.
    pub fn allows(&self, values: &[Expr]) -> bool {
        self.conditions.iter().all(|(test, operand)| {
            let operand = instantiate(operand, values);
            let range = operand.range();
            match (test, operand.real_value()) {
                (Test::IsTrue, _) => !range.has(0),
                (Test::IsConstant, _) => operand.is_constant(),
                (Test::Fits, _) => operand.ty().as_int().is_some_and(|int| range.fits(int)),
                (Test::IsPowerOfTwo, Some(real)) => real.to_bits() << 12 == 0 && (1e-30..1e30).contains(&real.abs()),
                (Test::IsPowerOfTwo, None) => range.value().is_some_and(|value| value > 0 && value.count_ones() == 1),
            }
        })
    }

    /// Whether `left` and `right` are the two sides, with the conditions met.
    pub fn relates(&self, left: &Expr, right: &Expr) -> bool {
        let mut values = vec![None; self.variables.len()];
        bind(&self.left, left, &mut values)
            && bind(&self.right, right, &mut values)
            && self.allows(&values.into_iter().flatten().collect::<Vec<_>>())
    }
}

pub(super) fn instantiate(pattern: &Expr, values: &[Expr]) -> Expr {
    let args = || pattern.args().iter().map(|arg| instantiate(arg, values)).collect();
    match pattern.op() {
        Op::Atom(id) => values[*id].clone(),
        op => Expr::new(op.clone(), pattern.ty(), args()),
    }
}

fn bind(pattern: &Expr, expr: &Expr, values: &mut [Option<Expr>]) -> bool {
    pattern.ty() == expr.ty()
        && match pattern.op() {
            Op::Atom(id) => values[*id].get_or_insert_with(|| expr.clone()) == expr,
            op => {
                (op, pattern.args().len()) == (expr.op(), expr.args().len())
                    && pattern.args().iter().zip(expr.args()).all(|(pattern, arg)| bind(pattern, arg, values))
            }
        }
}
