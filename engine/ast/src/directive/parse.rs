//! From the text of a pragma to a [`Directive`].

use super::{Atomic, Clause, Construct, Directive, Outcome, PrivateCopy};
use crate::{BinOp, NodeId, Storage, Var, words};

/// The clauses that only compute a value.
const COMPUTED: [&str; 17] = [
    "if",
    "num_threads",
    "schedule",
    "collapse",
    "ordered",
    "simdlen",
    "safelen",
    "final",
    "priority",
    "grainsize",
    "num_tasks",
    "num_teams",
    "thread_limit",
    "dist_schedule",
    "device",
    "filter",
    "hint",
];

/// The clauses whose arguments are keywords, or names of their own.
const WORDS_ONLY: [&str; 5] = ["default", "proc_bind", "order", "bind", "critical"];

impl Directive {
    /// A directive that names no variable.
    pub fn plain(text: &str) -> Self {
        Self::parse(text, text, &|_| None)
    }

    /// `expanded` is `text` with its macros expanded, and `lookup` gives the variable that a name means before it.
    pub fn parse(text: &str, expanded: &str, lookup: &dyn Fn(&str) -> Option<Var>) -> Self {
        let mut clauses = clauses(expanded);
        let mut directive = Self {
            id: NodeId::fresh(),
            text: text.into(),
            constructs: constructs(&mut clauses),
            clauses: vec![],
            copies: vec![],
            listed: vec![],
            reads: vec![],
            exposed: vec![],
        };
        clauses.iter().for_each(|clause| directive.add(clause, lookup));
        Self { clauses, ..directive }
    }

    /// OpenMP makes the index of each loop that it governs private, whether or not a clause says so.
    pub fn privatise_index(&mut self, index: &Var) {
        if self.is_about_threads() {
            self.copy_of(index);
        }
    }

    fn add(&mut self, Clause { name, arguments }: &Clause, lookup: &dyn Fn(&str) -> Option<Var>) {
        let vars = |text: &str| Vec::from_iter(words(text).filter_map(lookup));
        let (before, after) = split_outside_brackets(arguments, ':');
        let (list, outcome) = match &**name {
            "private" | "firstprivate" => (&**arguments, Outcome::Dropped),
            "lastprivate" => (after.unwrap_or(before), Outcome::Last),
            "linear" => {
                self.reads.extend(vars(after.unwrap_or_default()));
                (before.strip_prefix("val(").unwrap_or(before), Outcome::Linear)
            }
            "reduction" => (after.unwrap_or_default(), Outcome::Reduced(operator(before))),
            "shared" | "aligned" | "nontemporal" => return self.listed.extend(vars(arguments)),
            name if COMPUTED.contains(&name) => return self.reads.extend(vars(arguments)),
            name if WORDS_ONLY.contains(&name) => return,
            _ => return self.exposed.extend(vars(arguments)),
        };
        let mut rest = Some(list);
        while let Some((item, later)) = rest.map(|list| split_outside_brackets(list, ',')) {
            rest = later;
            let (head, section) = item.split_once('[').unwrap_or((item, ""));
            self.reads.extend(vars(section));
            if let Some(original) = words(head).next().and_then(lookup) {
                // A section of an array is reached through the original's pointer, and is combined behind the scenes.
                self.exposed.extend((!section.is_empty()).then(|| original.clone()));
                let copy = self.copy_of(&original);
                copy.starts_as_original |= &**name == "firstprivate" || outcome == Outcome::Linear;
                if outcome != Outcome::Dropped {
                    copy.outcome = outcome;
                }
            }
        }
    }

    fn copy_of(&mut self, original: &Var) -> &mut PrivateCopy {
        let position = self.copies.iter().position(|copy| copy.original == *original).unwrap_or_else(|| {
            let mut ty = original.ty().clone();
            ty.qualifiers.restrict = false;
            let own = original.derive(original.name(), ty, Storage::Local);
            let outcome = Outcome::Dropped;
            self.copies.push(PrivateCopy { original: original.clone(), own, starts_as_original: false, outcome });
            self.copies.len() - 1
        });
        &mut self.copies[position]
    }
}

/// Each word, with what stands in the parentheses after it.
fn clauses(text: &str) -> Vec<Clause> {
    let (mut clauses, mut rest) = (vec![], text);
    while let Some(name) = words(rest).next() {
        rest = rest.split_once(name).map_or("", |(_, after)| after).trim_start();
        let arguments = rest.strip_prefix('(').map_or("", |inside| {
            let (arguments, after) = split_outside_brackets(inside, ')');
            rest = after.unwrap_or_default();
            arguments
        });
        clauses.push(Clause { name: name.into(), arguments: arguments.trim().into() });
    }
    clauses
}

/// Takes the words that name the directive from the front of its clauses.
fn constructs(clauses: &mut Vec<Clause>) -> Vec<Construct> {
    use Construct::{ByTeam, Device, For, Hint, Independent, Other, Parallel, Simd, Task};
    let names = Vec::from_iter(clauses.iter().map(|clause| &*clause.name));
    let has = |word| names.contains(&word);
    let (count, constructs) = match names[..] {
        ["omp", "atomic", ..] => {
            let kinds = [
                ("compare", Atomic::Compare),
                ("capture", Atomic::Capture),
                ("read", Atomic::Read),
                ("write", Atomic::Write),
            ];
            let kind = kinds.into_iter().find(|(word, _)| has(word)).map_or(Atomic::Update, |(_, kind)| kind);
            (2, vec![Construct::Atomic(kind)])
        }
        ["omp", ref later @ ..] => {
            let named = later.iter().map_while(|name| match *name {
                "parallel" => Some(&[Parallel][..]),
                "for" | "loop" | "distribute" => Some(&[For]),
                "simd" => Some(&[Simd]),
                "single" | "sections" | "section" | "scope" => Some(&[ByTeam]),
                "task" => Some(&[Task]),
                "taskloop" => Some(&[Task, For]),
                "target" | "teams" => Some(&[Device]),
                "master" | "masked" => Some(&[Other]),
                _ => None,
            });
            let named = Vec::from_iter(named);
            (1 + named.len(), if named.is_empty() { vec![Other] } else { named.concat() })
        }
        ["acc", ..] => (1, if has("loop") { vec![Device, For] } else { vec![Device] }),
        ["unroll" | "nounroll" | "novector", ..] | ["GCC", "unroll" | "novector", ..] => (1, vec![Hint]),
        _ => (1, vec![Independent]),
    };
    // `unroll(n)` has arguments of its own.
    let named = clauses.iter().take(count).take_while(|word| word.arguments.is_empty()).count();
    clauses.drain(..named);
    constructs
}

/// What stands before the first `separator` that no bracket encloses, and what stands after it.
fn split_outside_brackets(text: &str, separator: char) -> (&str, Option<&str>) {
    let mut depth = 0;
    let position = text.find(|letter| {
        let is_found = letter == separator && depth == 0;
        depth += i32::from("([".contains(letter)) - i32::from(")]".contains(letter));
        is_found
    });
    position.map_or((text, None), |position| (&text[..position], Some(&text[position + 1..])))
}

/// OpenMP combines the copies of a `-` reduction by adding them.
fn operator(text: &str) -> Option<BinOp> {
    let text = if text.trim() == "-" { "+" } else { text.trim() };
    [BinOp::Add, BinOp::Mul, BinOp::BitAnd, BinOp::BitOr, BinOp::BitXor].into_iter().find(|op| op.symbol() == text)
}
