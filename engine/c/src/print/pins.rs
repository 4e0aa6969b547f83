//! Pins the configuration that a rewritten function was proved for, so that another one fails to compile.

use super::{expressions::integer, show_type};
use crate::{
    Unit,
    layout::{Key, bytes},
    lower::{Binding, Fragment},
    read::{
        lex::{self, Class},
        macros::{Author, Epoch, Macro},
        stream::{Conditional, File, encloses},
    },
};
use optitrust_ast::{IntType, Kind, Term, Type, TypeKind, fresh_name};
use std::{
    collections::{BTreeSet, HashSet},
    ops::Range,
    sync::Arc,
};

/// The clauses of a function's contract that hold formulas.
const CLAUSES: [&str; 8] =
    ["__requires", "__ensures", "__reads", "__modifies", "__preserves", "__writes", "__consumes", "__produces"];

fn is_simple(condition: &str) -> bool {
    !condition.contains([' ', '|', '&', '?', '<', '>', '=', '+', '-', '^', '*', '%', '/'])
}

/// A bare name may be a macro without parentheses of its own.
fn negated(condition: &str) -> String {
    match condition.strip_prefix('!') {
        Some(positive) if is_simple(positive) => positive.into(),
        _ if is_simple(condition) && condition.ends_with(')') => format!("!{condition}"),
        _ => format!("!({condition})"),
    }
}

fn combined(conditions: Vec<String>, operator: &str) -> String {
    let is_alone = conditions.len() == 1;
    let is_tight = |condition: &str| is_alone || is_simple(condition) && condition.ends_with(')');
    conditions
        .into_iter()
        .map(|it| if is_tight(&it) { it } else { format!("({it})") })
        .collect::<Vec<_>>()
        .join(operator)
}

/// The condition under which a branch is taken.
pub fn selects(conditional: &Conditional, branch: usize) -> String {
    let earlier = conditional.branches[..branch].iter().flat_map(|it| &it.condition).map(|it| negated(it));
    combined(earlier.chain(conditional.branches[branch].condition.clone()).collect(), " && ")
}

/// The condition under which another branch is taken than was.
fn differs(conditional: &Conditional) -> String {
    let (earlier, rest) = conditional.branches.split_at(conditional.active.unwrap_or(conditional.branches.len()));
    let own = rest.first().and_then(|active| active.condition.as_deref()).map(negated);
    combined(earlier.iter().filter_map(|it| it.condition.clone()).chain(own).collect(), " || ")
}

/// The tokens of an item of the input, or of the `--with` file at this position.
type Item = (Option<usize>, Range<usize>);

/// The lines for one rewritten item. They cover whatever it reaches, since a proof may have looked at any of that.
pub struct Pins<'a> {
    unit: &'a Unit,
    name: &'a str,
    tokens: Range<usize>,
    epoch: Epoch,
    /// Floating-point constants matter only if arithmetic on them was rewritten.
    pins_floats: bool,
    seen: HashSet<String>,
    /// To stand before the item.
    pub before: Vec<String>,
    /// For names that are declared later: to stand at the end of the file.
    pub after: Vec<String>,
}

impl<'a> Pins<'a> {
    pub fn new(unit: &'a Unit, item: &'a Term, tokens: Range<usize>) -> Self {
        let name = item.as_function().map_or("this code", |function| function.var.name());
        let epoch = unit.stream.origins[tokens.start].epoch;
        let pins_floats = rewrites_floats(item, unit);
        let mut pins = Self {
            unit,
            name,
            tokens: tokens.clone(),
            epoch,
            pins_floats,
            seen: HashSet::new(),
            before: vec![],
            after: vec![],
        };
        let (mut pending, mut visited) = (vec![(None, tokens)], BTreeSet::new());
        // What a script wrote is not among the item's tokens.
        for name in item.descendants().filter(|term| term.span().is_none()).filter_map(Term::spelling) {
            let definition =
                unit.stream.macros.at(name, epoch).filter(|definition| definition.author != Author::System);
            if let Some(definition) = definition.filter(|_| pins.seen.insert(format!("#{name}"))) {
                pins.macro_definition(definition);
            }
        }
        for added in &unit.inserted {
            let Some((whole, _)) = unit.stream.locate(added) else { continue };
            let mut spans = item
                .descendants()
                .flat_map(|term| term.span().into_iter().chain(term.as_var().and_then(|var| var.span())));
            pending.extend(spans.any(|span| super::reuse::is_within(span, &whole)).then(|| (None, added.clone())));
        }
        while let Some((other, tokens)) = pending.pop() {
            match other {
                _ if !visited.insert((other, tokens.start)) => {}
                None => pins.item(tokens, &mut pending),
                Some(other) => pins.foreign_item(other, tokens, &mut pending),
            }
        }
        pins.before.sort_by_key(|pin| pin.starts_with('#'));
        pins
    }

    fn item(&mut self, tokens: Range<usize>, pending: &mut Vec<Item>) {
        let stream = &self.unit.stream;
        let Some((file, (span, _))) = stream.file_of(tokens.start).zip(stream.locate(&tokens)) else { return };
        for definition in file.uses_in(&bytes(&span)).iter().flat_map(|used| &used.macros) {
            if definition.author != Author::System && self.seen.insert(format!("#{}", definition.name)) {
                self.macro_definition(definition);
            }
        }
        for conditional in file.conditionals_in(&bytes(&span)).filter(|it| !file.only_guards_pragmas(it)) {
            self.condition(conditional, tokens == self.tokens);
        }
        self.conditions_around(file, &bytes(&span));
        // Proofs rely on contracts, whose strings may name macros and enumerators.
        let is_formula = |at: &usize| {
            let opening = (tokens.start + 1..*at).rfind(|&before| !stream.tokens[before].text.starts_with('"'));
            stream.tokens[*at].text.starts_with('"')
                && opening.is_some_and(|opening| CLAUSES.iter().any(|clause| stream.is(opening - 1, clause)))
        };
        let formulas =
            tokens.clone().filter(is_formula).map(|at| stream.tokens[at].text.trim_matches('"').replace("..", " "));
        let named: Vec<_> =
            formulas.flat_map(|formula| lex::tokens(formula.as_bytes())).map(|word| word.text).collect();
        let epoch = self.epoch;
        for definition in named.iter().filter_map(|name| stream.macros.at(name, epoch)) {
            if definition.author != Author::System && self.seen.insert(format!("#{}", definition.name)) {
                self.macro_definition(definition);
            }
        }
        let words = stream.tokens[tokens].iter().filter(|token| token.class == Class::Word).map(|token| &token.text);
        for name in words.chain(&named) {
            self.name(name, pending);
        }
    }

    fn name(&mut self, name: &str, pending: &mut Vec<Item>) {
        let Unit { stream, globals, others, linker, .. } = self.unit;
        if !self.seen.insert(name.into()) {
            return;
        }
        for (other, (_, theirs)) in others.iter().enumerate().filter(|_| linker.externals.contains_key(name)) {
            pending.extend(
                theirs.declarations.get(name).into_iter().flatten().map(|tokens| (Some(other), tokens.clone())),
            );
        }
        let Some(declarations) = globals.declarations.get(name) else { return };
        let is_later = !self.unit.declares_before(name, self.tokens.start);
        let is_enumeration = || declarations.iter().any(|tokens| tokens.clone().any(|at| stream.is(at, "enum")));
        match globals.scope.names.get(name) {
            Some(Binding::Enumerator(Some(value))) => self.assert(format!("{name} == {value}"), "value", is_later),
            Some(Binding::Type(ty)) if ty.is_arithmetic() && !is_enumeration() => self.same_type(name, ty, is_later),
            _ => pending.extend(declarations.iter().map(|tokens| (None, tokens.clone()))),
        }
    }

    /// Of what another file depends on, this one can see the names that both have, and the `-D` options.
    fn foreign_item(&mut self, other: usize, tokens: Range<usize>, pending: &mut Vec<Item>) {
        let ((stream, globals), macros) = (&self.unit.others[other], &self.unit.stream.macros);
        let Some((file, (span, _))) = stream.file_of(tokens.start).zip(stream.locate(&tokens)) else { return };
        let used = file.uses_in(&bytes(&span)).iter().flat_map(|used| &used.macros);
        for theirs in used.filter(|definition| definition.author != Author::System) {
            let name = &theirs.name;
            let ours = macros.at(name, self.epoch).or(macros.at(name, macros.now));
            let expansion = stream.macros.expand(&lex::tokens(name.as_bytes()), stream.origins[tokens.start].epoch);
            if let Some(ours) = ours.filter(|ours| lex::joined(&ours.body) == lex::joined(&theirs.body)) {
                self.macro_definition(ours);
            } else if let Some(value) =
                expansion.filter(|_| !macros.ever_defines(name)).and_then(crate::lower::constant)
            {
                let pin = self.assertion(format!("({name}) == {value}"), "value");
                self.add(format!("#ifdef {name}\n{pin}\n#endif"), false);
            }
        }
        for token in stream.tokens[tokens].iter().filter(|token| globals.declarations.contains_key(&token.text)) {
            pending.extend(globals.declarations[&token.text].iter().map(|tokens| (Some(other), tokens.clone())));
            self.name(&token.text, pending);
        }
    }

    fn macro_definition(&mut self, definition: &Arc<Macro>) {
        let (unit, name) = (self.unit, &*definition.name);
        let epoch = [self.epoch, unit.stream.macros.now]
            .into_iter()
            .find(|&epoch| unit.stream.macros.is_live(definition, epoch));
        if let Some(epoch) = epoch.filter(|_| definition.params.is_none()) {
            let is_later = epoch != self.epoch;
            let is_enclosed = definition.body.len() == 1 || unit.is_parenthesised(&definition.body);
            let operand = if is_enclosed { name.to_owned() } else { format!("({name})") };
            let value =
                unit.fragment(name, Fragment::Expression, epoch, &[]).ok().filter(|value| value.free_vars().is_empty());
            if let Some((value, ty)) = value.as_ref().and_then(|value| value.constant_value().zip(value.ty().as_int()))
            {
                let ty = if IntType::INT.holds(value) && (ty.signed || value >= 0) { IntType::INT } else { ty };
                return self.assert(format!("{operand} == {}", integer(value, ty)), "value", is_later);
            }
            if let Some(value) = value.filter(|value| value.ty().as_float().is_some()) {
                if self.pins_floats {
                    let same = format!(
                        "sizeof({name}) == sizeof({}) && {operand} == {}",
                        show_type(&plain(value.ty())),
                        expansion(unit, name, epoch)
                    );
                    // A comparison of floats is no integer constant expression, but both compilers fold it in this form.
                    self.assert(format!("__builtin_constant_p({name}) ? {same} : 0"), "value", is_later);
                }
                return;
            }
            if let Some(ty) = unit
                .type_at(name, epoch)
                .filter(|ty| ty.is_arithmetic() && definition.body.iter().all(|word| &*word.text != "enum"))
            {
                let is_type = |word: &lex::Lexeme| !["const", "volatile", "register", "static"].contains(&&*word.text);
                if definition.body.iter().any(is_type) {
                    return self.same_type(name, &ty, is_later);
                }
            }
        }
        let mut is_overridable = definition.author == Author::CommandLine;
        if let Author::File(file, offset) = definition.author {
            let file = &unit.stream.files[file];
            self.conditions_around(file, &(offset..offset + 1));
            is_overridable =
                file.conditionals.iter().any(|it| it.bytes().contains(&offset) && lex::has_word(&differs(it), name));
        }
        if is_overridable && epoch == Some(self.epoch) {
            self.same_text(definition);
        }
    }

    /// A macro that `-D` can replace and that is no constant is pinned by the text that it expands to.
    fn same_text(&mut self, definition: &Macro) {
        let params = definition.params.as_ref().map(|params| format!("({})", params.join(", ")));
        let example = format!("{}{}", definition.name, params.unwrap_or_default());
        let Some(text) = self.unit.stream.macros.quoted(&lex::tokens(example.as_bytes()), self.epoch) else { return };
        let [quote, expansion] =
            ["QUOTE", "EXPANSION"].map(|stem| fresh_name(stem, |name| self.unit.is_name_taken(name)));
        let pin = self.assertion(format!("!__builtin_strcmp({expansion}({example}), \"{text}\")"), "macro");
        self.add(format!("#define {quote}(...) #__VA_ARGS__\n#define {expansion}(...) {quote}(__VA_ARGS__)\n{pin}\n#undef {quote}\n#undef {expansion}"), false);
    }

    /// The conditions that chose one definition among several, other than those about the compiler.
    fn conditions_around(&mut self, file: &File, place: &Range<usize>) {
        let own = self
            .unit
            .stream
            .locate(&self.tokens)
            .map(|(span, _)| span)
            .filter(|own| Arc::ptr_eq(&own.file, &file.source));
        for conditional in file.conditionals.iter().filter(|it| encloses(&it.bytes(), place)) {
            let holds_item = own.as_ref().is_some_and(|own| encloses(&conditional.bytes(), &bytes(own)));
            let is_users = |word: &lex::Lexeme| {
                word.class == Class::Word && !word.text.starts_with('_') && &*word.text != "defined"
            };
            if !holds_item && lex::tokens(differs(conditional).as_bytes()).iter().any(is_users) {
                self.condition(conditional, false);
            }
        }
    }

    fn condition(&mut self, conditional: &Conditional, is_inside: bool) {
        let (condition, macros) = (differs(conditional), &self.unit.stream.macros);
        let words = lex::tokens(condition.as_bytes());
        let means_the_same = |epoch: Epoch| {
            words.iter().all(|word| {
                macros.at(&word.text, epoch).map(Arc::as_ptr)
                    == macros.at(&word.text, conditional.epoch).map(Arc::as_ptr)
            })
        };
        let pin = format!("#if {condition}\n#error \"{} was optimised for another configuration\"\n#endif", self.name);
        if !words.iter().any(|word| word.class == Class::Word) {
            return;
        }
        if is_inside || means_the_same(self.epoch) && conditional.epoch <= self.epoch {
            self.add(pin, false);
        } else if means_the_same(macros.now) {
            self.add(pin, true);
        }
    }

    fn same_type(&mut self, name: &str, ty: &Type, is_later: bool) {
        self.assert(format!("__builtin_types_compatible_p({name}, {})", show_type(&plain(ty))), "type", is_later);
    }

    fn assert(&mut self, condition: String, what: &str, is_later: bool) {
        self.add(self.assertion(condition, what), is_later);
    }

    fn assertion(&self, condition: String, what: &str) -> String {
        let extension = if self.unit.standard() < 201112 { "__extension__ " } else { "" };
        format!("{extension}_Static_assert({condition}, \"{} was optimised for this {what}\");", self.name)
    }

    fn add(&mut self, pin: String, is_later: bool) {
        if self.seen.insert(pin.clone()) {
            (if is_later { &mut self.after } else { &mut self.before }).push(pin);
        }
    }
}

fn plain(ty: &Type) -> Type {
    ty.kind().clone().into()
}

fn expansion(unit: &Unit, name: &str, epoch: Epoch) -> String {
    let tokens = unit.stream.macros.expand(&lex::tokens(name.as_bytes()), epoch).unwrap_or_default();
    let text = tokens.iter().map(|token| &*token.text).collect::<Vec<_>>().join(" ");
    if tokens.len() == 1 { text } else { format!("({text})") }
}

/// Whether the item computes with floats in any way that the source does not spell.
fn rewrites_floats(item: &Term, unit: &Unit) -> bool {
    let computes = |term: &Term| {
        let is_operation =
            matches!(term.kind(), Kind::Float(_) | Kind::Binary(..) | Kind::Unary(..) | Kind::Cast(_) | Kind::Call(..));
        is_operation && term.ty().as_float().is_some()
    };
    let operations = |term: &Term| term.descendants().filter(|part| computes(part)).count();
    let is_computation =
        |term: &&Term| computes(term) || matches!(term.kind(), Kind::Set { .. } | Kind::Let(..) | Kind::Return(_));
    let shape = |term: &Term| (term.span().map(Key::from), operations(term));
    let spans: HashSet<Key> = item.descendants().filter_map(Term::span).map(Key::from).collect();
    let is_source =
        |function: &&Term| function.descendants().filter_map(Term::span).any(|span| spans.contains(&span.into()));
    let sources = unit.linker.definitions.values().filter(is_source);
    let shapes: HashSet<_> = sources.flat_map(Term::descendants).filter(is_computation).map(shape).collect();
    let is_new = |term: &Term| (term.span().is_some() || operations(term) > 0) && !shapes.contains(&shape(term));
    item.descendants()
        .any(|term| matches!(term.ty().kind(), TypeKind::Vector(..)) || is_computation(&term) && is_new(term))
}
