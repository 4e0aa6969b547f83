//! Targets: lists of constraints that pick terms, or places between statements.

mod constraints;
mod describe;
mod resolve;
mod shortest;

pub use constraints::{ConstraintForm, FORMS};
pub use describe::{abridged, describe, kind_name};

use crate::{Args, Call, Value, call::joined};
use optitrust_ast::{Diagnostic, NodeId, Result, Term};
use optitrust_kernel::Position;
use std::{fmt, sync::Arc};

/// Nesting a constraint in another can double it each time.
const LONGEST_CONSTRAINT: usize = 20_000;

/// Decides on a term, given its parent.
type Test = Arc<dyn Fn(&Term, Option<&Term>) -> bool + Send + Sync>;

type Direction = Arc<dyn Fn(&Term) -> Option<&Term> + Send + Sync>;

#[derive(Clone, Copy)]
enum Count {
    AtLeastOne,
    Any,
    Exactly(usize),
    /// This one of the matches; a negative number counts from the end.
    Occurrence(i64),
}

#[derive(Clone)]
enum Meaning {
    /// The terms that pass the test, at any depth. A search of the same family just before it excludes the start.
    Search {
        family: &'static str,
        test: Test,
    },
    /// Goes to a part of the term.
    Move(Direction),
    Node(NodeId),
    Strict,
    Count(Count),
    Position(fn(NodeId) -> Position),
    Sequence(Vec<Meaning>),
    Or(Vec<Target>),
    And(Vec<Target>),
}

#[derive(Clone)]
struct Constraint {
    /// How a script spells it; empty for a term's identity.
    text: String,
    meaning: Meaning,
    /// The identities in it, which the text does not show.
    nodes: Vec<NodeId>,
}

/// Prints as Starlark. From Rust: `Target::from(id)`, or `Target::of("cFunDef", "f").then(Target::of("cFor", "i"))`.
#[derive(Clone, Default)]
pub struct Target(Vec<Constraint>);

impl Target {
    /// The target of one constraint, given as a script would call it.
    pub fn constraint(call: &Call) -> Result<Self> {
        let form = FORMS.iter().find(|form| form.name == call.name);
        let form = form.ok_or_else(|| Diagnostic::unusable(format!("there is no constraint `{}`", call.name)))?;
        let meaning = Args::bind(call, form.params.unwrap_or_default()).and_then(|args| (form.meaning)(&args));
        let meaning = meaning.map_err(|error| error.context(format!("`{}`", call.name)))?;
        let text = if form.params.is_some() { call.to_string() } else { call.name.clone() };
        if text.len() > LONGEST_CONSTRAINT {
            return Err(Diagnostic::refused(format!("the constraint is longer than {LONGEST_CONSTRAINT} characters")));
        }
        let mut nodes = vec![];
        call.positional
            .iter()
            .chain(call.named.iter().map(|(_, value)| value))
            .for_each(|value| nodes_in(value, &mut nodes));
        Ok(Self(vec![Constraint { text, meaning, nodes }]))
    }

    /// A constraint that takes one name, such as `cFor("i")`. For use with a literal `constraint`.
    pub fn of(constraint: &'static str, name: &str) -> Self {
        Self::constraint(&Call::new(constraint).arg(name)).expect("a constraint that takes a name")
    }

    /// A constraint without arguments, such as `nbMulti` or `cPlusEq()`. For use with a literal.
    pub fn word(constraint: &'static str) -> Self {
        Self::constraint(&Call::new(constraint)).expect("a constraint that needs no argument")
    }

    /// These constraints, then those.
    pub fn then(mut self, rest: impl Into<Self>) -> Self {
        self.0.extend(rest.into().0);
        self
    }

    /// A target for each constraint.
    pub(crate) fn split(&self) -> Vec<Self> {
        self.0.iter().map(|constraint| Self(vec![constraint.clone()])).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The identity, if the target is nothing but one.
    pub fn as_node(&self) -> Option<NodeId> {
        if let [Constraint { meaning: Meaning::Node(id), .. }] = self.0[..] { Some(id) } else { None }
    }

    /// The constraints without the brackets.
    pub fn constraints_text(&self) -> String {
        joined(self.0.iter().map(|constraint| if constraint.text.is_empty() { "<term>" } else { &constraint.text }))
    }

    /// The meanings, with those of `cTarget` and other shorthands in line.
    fn meanings(&self) -> Vec<&Meaning> {
        fn flatten<'a>(meaning: &'a Meaning, all: &mut Vec<&'a Meaning>) {
            match meaning {
                Meaning::Sequence(parts) => parts.iter().for_each(|part| flatten(part, all)),
                _ => all.push(meaning),
            }
        }
        let mut all = vec![];
        self.0.iter().for_each(|constraint| flatten(&constraint.meaning, &mut all));
        all
    }
}

fn nodes_in(value: &Value, nodes: &mut Vec<NodeId>) {
    match value {
        Value::List(items) => items.iter().for_each(|item| nodes_in(item, nodes)),
        Value::Target(target) => nodes.extend(target.0.iter().flat_map(|constraint| &constraint.nodes)),
        _ => {}
    }
}

impl From<NodeId> for Target {
    fn from(id: NodeId) -> Self {
        Self(vec![Constraint { text: String::new(), meaning: Meaning::Node(id), nodes: vec![id] }])
    }
}

impl From<Position> for Target {
    fn from(position: Position) -> Self {
        let word = match position {
            Position::Before(_) => "tBefore",
            Position::After(_) => "tAfter",
            Position::First(_) => "tFirst",
            Position::Last(_) => "tLast",
        };
        Self::word(word).then(position.anchor())
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(|own| (&own.text, &own.nodes)).eq(other.0.iter().map(|its| (&its.text, &its.nodes)))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[{}]", self.constraints_text())
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
