//! Makes an edited function printable: every name means its variable, and every term has its own identity.

use crate::{Diagnostic, Directive, Kind, NodeId, Result, Storage, Term, Var};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// `stem`, or else the first of `stem2`, `stem3`... that is not taken.
pub fn fresh_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let separator = if stem.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
    let mut name = stem.to_owned();
    for number in 2.. {
        if !is_taken(&name) {
            break;
        }
        name = format!("{stem}{separator}{number}");
    }
    name
}

/// The names and numbers in a pragma or another piece of C.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '$')
        .filter(|word| !word.is_empty())
}

pub fn has_word(text: &str, word: &str) -> bool {
    words(text).any(|found| found == word)
}

/// Renames the locals of `function` that clash with or hide a variable in use, and refuses a variable out of scope.
pub fn restore_hygiene(function: &Term, is_reserved: &dyn Fn(&str) -> bool) -> Result<Term> {
    let mut function = distinct_ids(function, &mut HashSet::new());
    loop {
        let mut scopes = Scopes::default();
        scopes.check(&function).map_err(|(var, user)| out_of_scope(&var, &user, &function))?;
        if scopes.clashing.is_empty() {
            return Ok(function);
        }
        let vars = function.descendants().flat_map(|term| term.named().into_iter().chain(term.bound().cloned()));
        let mut taken: HashSet<String> = vars.map(|var| var.name().to_owned()).collect();
        let mut renamed = BTreeMap::new();
        for var in scopes.clashing {
            let name = fresh_name(var.name(), |name| taken.contains(name) || is_reserved(name));
            renamed.insert(var.clone(), var.renamed(&name));
            taken.insert(name);
        }
        let opaque = function.descendants().filter(|term| matches!(term.kind(), Kind::Opaque(_)));
        if let Some((term, var)) = opaque
            .flat_map(|term| term.declared().iter().map(move |var| (term, var)))
            .find(|(_, var)| renamed.contains_key(var))
        {
            return Err(Diagnostic::refused(format!("`{var}` would hide another variable of that name"))
                .at(term, "this declaration cannot be rewritten")
                .help("give the variable another name"));
        }
        for term in function.descendants() {
            if let Some(copy) = term.copies().find(|copy| renamed.contains_key(&copy.own)) {
                return Err(other_copy(&copy.own, term));
            }
            if let Some(var) = term.directives().iter().flat_map(Directive::names).find(|var| renamed.contains_key(var))
            {
                return Err(Diagnostic::refused(format!("a pragma names `{var}`, which would hide another variable"))
                    .at(term, "the pragma governs this")
                    .help("give the variable another name"));
            }
        }
        function = function.replace_vars(&renamed, &BTreeMap::new());
    }
}

fn other_copy(var: &Var, governed: &Term) -> Diagnostic {
    Diagnostic::refused(format!("under the pragma, each thread has a `{var}` of its own"))
        .at(governed, "the pragma governs this")
        .help("keep the code that uses it on one side of the pragma")
}

fn out_of_scope(var: &Var, user: &Term, function: &Term) -> Diagnostic {
    if let Some(governed) = function.descendants().find(|term| term.copies().any(|copy| copy.own == *var)) {
        return other_copy(var, governed);
    }
    let reason = match user.kind() {
        _ if user.directives().iter().flat_map(Directive::names).any(|named| named == var) => {
            format!("a pragma names `{var}`, and cannot be rewritten")
        }
        Kind::Opaque(opaque) => format!("{} uses `{var}`, and cannot be rewritten", opaque.what),
        _ => format!("`{var}` would be used outside its scope"),
    };
    Diagnostic::refused(reason).at(user, "used here")
}

fn distinct_ids(term: &Term, seen: &mut HashSet<NodeId>) -> Term {
    let own = if seen.insert(term.id()) { term.clone() } else { term.with_fresh_id() };
    let new = own.map_children(|child| distinct_ids(child, seen));
    if new.is(&own) { new } else { new.spelled_as(term) }
}

#[derive(Default)]
struct Scopes {
    /// For each name, its variables in scope with the depths of their blocks, innermost last.
    visible: HashMap<String, Vec<(Var, usize)>>,
    blocks: Vec<Vec<Var>>,
    clashing: BTreeSet<Var>,
}

/// Fails with a variable that is out of scope, and its user.
type Checked = std::result::Result<(), (Var, Term)>;

impl Scopes {
    fn check(&mut self, term: &Term) -> Checked {
        self.check_under(term.directives(), term)
    }

    fn check_under(&mut self, directives: &[Directive], term: &Term) -> Checked {
        if let Some((first, inner)) = directives.split_first() {
            first.names().try_for_each(|var| self.resolve(var, term))?;
            if first.copies.is_empty() {
                return self.check_under(inner, term);
            }
            return self.scope(first.copies.iter().map(|copy| &copy.own), |scopes| scopes.check_under(inner, term));
        }
        for var in term.named_in_code() {
            self.resolve(&var, term)?;
        }
        match term.kind() {
            Kind::Function(function) => self.block(term.declared(), function.body.statements()),
            Kind::Seq(statements) => self.block(&[], statements),
            Kind::For(_) => self.block(term.declared(), term.children()),
            Kind::Repeat(repeat) => {
                self.block(&[], repeat.init.statements().iter().chain(term.children().into_iter().skip(1)))
            }
            _ => {
                term.declared().iter().for_each(|var| self.declare(var));
                term.children().into_iter().try_for_each(|child| self.check(child))
            }
        }
    }

    fn block<'a>(&mut self, declared: &[Var], terms: impl IntoIterator<Item = &'a Term>) -> Checked {
        self.scope(declared, |scopes| terms.into_iter().try_for_each(|term| scopes.check(term)))
    }

    fn scope<'a>(
        &mut self,
        declared: impl IntoIterator<Item = &'a Var>,
        check: impl FnOnce(&mut Self) -> Checked,
    ) -> Checked {
        self.blocks.push(vec![]);
        declared.into_iter().for_each(|var| self.declare(var));
        check(self)?;
        for var in self.blocks.pop().unwrap_or_default() {
            self.visible.entry(var.name().to_owned()).or_default().pop();
        }
        Ok(())
    }

    fn declare(&mut self, var: &Var) {
        let depth = self.blocks.len();
        let same_name = self.visible.entry(var.name().to_owned()).or_default();
        if same_name.last().is_some_and(|(other, other_depth)| *other_depth == depth && other != var) {
            self.clashing.insert(var.clone());
        }
        same_name.push((var.clone(), depth));
        if let Some(block) = self.blocks.last_mut() {
            block.push(var.clone());
        }
    }

    fn resolve(&mut self, var: &Var, user: &Term) -> Checked {
        let same_name = self.visible.get(var.name()).map_or(&[][..], Vec::as_slice);
        let position = same_name.iter().rposition(|(other, _)| other == var);
        if position.is_none() && var.is_automatic() {
            return Err((var.clone(), user.clone()));
        }
        let hiding = same_name[position.map_or(0, |position| position + 1)..].iter().map(|(other, _)| other);
        // A block-scope declaration of a function or an `extern` object names the same thing as the outer one.
        let is_redeclaration = |other: &Var| other.storage() == Storage::Function && var.storage() == other.storage();
        self.clashing.extend(hiding.filter(|other| !is_redeclaration(other)).cloned());
        Ok(())
    }
}
