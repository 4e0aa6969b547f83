//! Pins the configuration that a rewritten function was proved for, so that another one fails to compile.

mod build;
mod conditions;

pub use build::check_buildable;
pub use conditions::selects;

use super::{expressions::integer, reuse::is_within, show_type};
use crate::{
    Unit,
    layout::{Key, bytes},
    lower::{Binding, Fragment},
    read::{
        lex::{self, Class},
        library,
        macros::{Author, Epoch, Macro},
        stream::Conditional,
    },
};
use conditions::{ANY_NAME, ERRNO, FLOAT_MODES, FORK, Rival, differs};
use optitrust_ast::{IntType, Kind, Span, Storage, Term, Type, TypeKind, Var, fresh_name, has_word};
use std::{
    collections::{BTreeSet, HashSet},
    ops::Range,
    sync::Arc,
};

/// The clauses of a function's contract that hold formulas.
const CLAUSES: [&str; 8] =
    ["__requires", "__ensures", "__reads", "__modifies", "__preserves", "__writes", "__consumes", "__produces"];

/// The tokens of an item of the input, or of the `--with` file at this position.
type Item = (Option<usize>, Range<usize>);

/// Where a pin stands. Its names must mean there what they meant to the proof.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Before,
    /// In the function, after its own `#define` lines.
    Inside,
    /// At the end of the file.
    End,
    /// Before what starts at this offset of the input.
    At(usize),
}

/// The lines for one rewritten item. They cover whatever it reaches, since a proof may have looked at any of that.
pub struct Pins<'a> {
    unit: &'a Unit,
    name: &'a str,
    tokens: Range<usize>,
    epoch: Epoch,
    /// Floating-point constants matter only if arithmetic on them was rewritten.
    pins_floats: bool,
    /// A macro that measures one of these has lost its value, and the printer spells its uses anew.
    changed_globals: Vec<Var>,
    seen: HashSet<String>,
    seen_macros: HashSet<*const Macro>,
    /// The item whose names are being pinned, if the input spells it.
    user: Option<(Place, Epoch)>,
    rivals: Vec<Rival<'a>>,
    pub lines: Vec<(Place, String)>,
    /// Those that hold for the whole file, and need stand in it only once.
    pub of_build: Vec<String>,
}

impl<'a> Pins<'a> {
    pub fn new(
        unit: &'a Unit,
        item: &'a Term,
        tokens: Range<usize>,
        changed_globals: &[Var],
        helpers: &BTreeSet<String>,
    ) -> Self {
        let name = item.as_function().map_or("this code", |function| function.var.name());
        let epoch = unit.stream.origins[tokens.start].epoch;
        let pins_floats = rewrites_floats(item, unit);
        let mut pins = Self {
            unit,
            name,
            tokens: tokens.clone(),
            epoch,
            pins_floats,
            changed_globals: changed_globals.to_vec(),
            seen: helpers.iter().cloned().collect(),
            seen_macros: HashSet::new(),
            user: None,
            rivals: conditions::rivals(&unit.stream),
            lines: vec![],
            of_build: vec![],
        };
        let (mut pending, mut visited) = (vec![(None, tokens)], HashSet::new());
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
            pending.extend(spans.any(|span| is_within(span, &whole)).then(|| (None, added.clone())));
        }
        let mut names = names_relied_on(item, unit).into_iter();
        loop {
            match pending.pop() {
                Some(ref item) if !visited.insert(item.clone()) => {}
                Some((None, tokens)) => pins.item(tokens, &mut pending),
                Some((Some(other), tokens)) => pins.foreign_item(other, tokens, &mut pending),
                None if let Some(name) = names.next() => pins.name(&name, &mut pending),
                None => break,
            }
        }
        pins.build(item, &visited);
        pins.state(item);
        pins.lines.sort_by_key(|(_, pin)| pin.starts_with('#'));
        pins
    }

    /// The conditions under which the program would use state that the item could disturb.
    fn state(&mut self, item: &Term) {
        let is_ours =
            |term: &Term| term.as_loop().and_then(|it| it.mode.parallel.as_ref()).is_some_and(|it| !it.is_users);
        let has_floats = item.descendants().any(|term| term.ty().as_float().is_some());
        let calls_library =
            item.free_vars().iter().any(|var| self.unit.is_library(var) && var.storage() == Storage::Function);
        let states = [
            (ANY_NAME, true),
            (FLOAT_MODES, has_floats),
            (ERRNO, has_floats && calls_library),
            (FORK, item.descendants().any(is_ours)),
        ];
        states.into_iter().filter(|(_, matters)| *matters).for_each(|(name, _)| self.conditions_against(name));
    }

    pub fn at(&self, place: Place) -> Vec<String> {
        self.lines.iter().filter(|(own, _)| *own == place).map(|(_, pin)| pin.clone()).collect()
    }

    /// The start of an item of the input, and the macros there.
    fn start_of(&self, tokens: &Range<usize>) -> Option<(Place, Epoch)> {
        let stream = &self.unit.stream;
        let (span, _) = stream.locate(tokens).filter(|(span, _)| Arc::ptr_eq(&span.file, &self.unit.source))?;
        Some((Place::At(span.start), stream.origins[tokens.start].epoch))
    }

    /// The best place outside functions where the macros pass a test.
    fn place_where(&self, suits: impl Fn(Epoch) -> bool) -> Option<(Place, Epoch)> {
        let Unit { stream, layout, root, source, .. } = self.unit;
        let top = if source.bytes.starts_with(lex::BYTE_ORDER_MARK) { lex::BYTE_ORDER_MARK.len() } else { 0 };
        let items = root.statements().iter().filter_map(|item| self.start_of(layout.items.get(&item.span()?.into())?));
        let near = [(Place::Before, self.epoch), (Place::End, stream.macros.now)].into_iter().chain(self.user);
        near.chain([(Place::At(top), stream.first_epoch)]).chain(items).find(|(_, epoch)| suits(*epoch))
    }

    /// Where a macro is in force.
    fn place_of(&self, definition: &Arc<Macro>) -> Option<(Place, Epoch)> {
        let stream = &self.unit.stream;
        let is_live = |epoch| stream.macros.is_live(definition, epoch);
        let inside = stream.origins[self.tokens.clone()].iter().map(|origin| origin.epoch);
        let inside = BTreeSet::from_iter(inside).into_iter().filter(|epoch| is_live(*epoch));
        let unexpanded = |epoch: &Epoch| {
            let tokens = stream.macros.expand(&lex::tokens(definition.name.as_bytes()), *epoch);
            tokens.unwrap_or_default().iter().filter(|token| token.class == Class::Word).count()
        };
        self.place_where(is_live).or_else(|| Some((Place::Inside, inside.min_by_key(unexpanded)?)))
    }

    fn item(&mut self, tokens: Range<usize>, pending: &mut Vec<Item>) {
        let stream = &self.unit.stream;
        let Some((file, (span, _))) = stream.file_of(tokens.start).zip(stream.locate(&tokens)) else { return };
        self.user = self.start_of(&tokens);
        let used = Vec::from_iter(file.uses_in(&bytes(&span)).iter().flat_map(|used| &used.macros));
        // Code that moves to where its macros mean something else is printed with their values.
        self.pins_floats |= tokens != self.tokens && used.iter().any(|it| !stream.macros.is_live(it, self.epoch));
        used.into_iter().for_each(|definition| self.macro_use(definition));
        file.uses_in(&bytes(&span)).iter().for_each(|used| self.library_macros(file, used));
        for conditional in file.conditionals_in(&bytes(&span)).filter(|it| !file.only_guards_pragmas(it)) {
            self.condition(file, conditional, tokens == self.tokens);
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
        let mut named: Vec<_> =
            formulas.flat_map(|formula| lex::tokens(formula.as_bytes())).map(|word| word.text).collect();
        let (epoch, mut next) = (stream.origins[tokens.end - 1].epoch, 0);
        while let Some(name) = named.get(next) {
            next += 1;
            if let Some(definition) = stream.macros.at(name, epoch) {
                self.macro_use(definition);
                let inner = definition.body.iter().map(|word| word.text.clone());
                named.extend(Vec::from_iter(inner.filter(|word| !named.contains(word))));
            }
        }
        // An enumerator that is only listed in its type gives the proof no value.
        let is_listed = |at: usize| {
            let (globals, name) = (&self.unit.globals, &stream.tokens[at].text);
            matches!(globals.scope.names.get(name), Some(Binding::Enumerator(_)))
                && globals.declarations.get(name).is_some_and(|all| all.contains(&tokens))
                && (stream.is(at - 1, "{") || stream.is(at - 1, ","))
        };
        let words = tokens.clone().filter(|&at| stream.tokens[at].class == Class::Word && !is_listed(at));
        for name in Vec::from_iter(words.map(|at| &stream.tokens[at].text)).into_iter().chain(&named) {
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
        if globals.first_declared.contains_key(name) {
            self.conditions_against(name);
        }
        let place = if self.unit.declares_before(name, self.tokens.start) { Place::Before } else { Place::End };
        let Some(declarations) = globals.declarations.get(name) else {
            // Such as `wchar_t` and `float_t`.
            if let Some(ty) = self.unit.typedef(name).filter(|ty| ty.is_arithmetic() && !library::has_fixed_type(name))
            {
                self.same_type(name, ty, place);
            }
            return;
        };
        let is_enumeration = || {
            globals.scope.enumerations.contains(name)
                || declarations.iter().any(|tokens| tokens.clone().any(|at| stream.is(at, "enum")))
        };
        match globals.scope.names.get(name) {
            Some(Binding::Enumerator(Some(value))) => {
                self.assert(format!("{} == {value}", self.unit.qualified(name)), "value", place)
            }
            Some(Binding::Constant(var, value)) => {
                let int = var.ty().as_int().filter(|int| !IntType::INT.holds(*value) && int.bits >= 32);
                let value = integer(*value, int.unwrap_or(IntType::INT));
                self.assert(format!("{} == {value}", self.unit.qualified(name)), "value", place);
                pending.extend(declarations.iter().map(|tokens| (None, tokens.clone())));
            }
            Some(Binding::Type(ty)) if ty.is_arithmetic() && !is_enumeration() => self.same_type(name, ty, place),
            _ => pending.extend(declarations.iter().map(|tokens| (None, tokens.clone()))),
        }
    }

    /// Of what another file depends on, this one can see the names that both have, and the `-D` options.
    fn foreign_item(&mut self, other: usize, tokens: Range<usize>, pending: &mut Vec<Item>) {
        let ((stream, globals), macros) = (&self.unit.others[other], &self.unit.stream.macros);
        let Some((file, (span, _))) = stream.file_of(tokens.start).zip(stream.locate(&tokens)) else { return };
        let used = file.uses_in(&bytes(&span)).iter().flat_map(|used| &used.macros);
        self.foreign_conditions(stream, file, &bytes(&span));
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
                if let Author::File(file, at) = theirs.author {
                    self.foreign_choices(stream, &stream.files[file], at, name);
                }
                self.add(format!("#ifdef {name}\n{pin}\n#endif"), Place::Before);
            } else if let Author::File(..) = theirs.author {
                self.foreign_option(stream, name, stream.origins[tokens.start].epoch);
            }
        }
        for token in stream.tokens[tokens].iter().filter(|token| globals.declarations.contains_key(&token.text)) {
            pending.extend(globals.declarations[&token.text].iter().map(|tokens| (Some(other), tokens.clone())));
            self.name(&token.text, pending);
        }
    }

    fn macro_use(&mut self, definition: &Arc<Macro>) {
        if definition.author != Author::System && self.seen_macros.insert(Arc::as_ptr(definition)) {
            self.macro_definition(definition);
        }
    }

    fn macro_definition(&mut self, definition: &Arc<Macro>) {
        let (unit, name) = (self.unit, &*definition.name);
        let live = self.place_of(definition);
        let keeps_meaning = |&(_, epoch): &(Place, Epoch)| {
            self.changed_globals.iter().all(|global| !has_word(&expansion(unit, name, epoch), global.name()))
        };
        if let Some((place, epoch)) = live.filter(|_| definition.params.is_none()).filter(keeps_meaning) {
            let is_enclosed = definition.body.len() == 1 || unit.is_parenthesised(&definition.body);
            let operand = if is_enclosed { name.to_owned() } else { format!("({name})") };
            let value =
                unit.fragment(name, Fragment::Expression, epoch, &[]).ok().filter(|value| value.free_vars().is_empty());
            if let Some((value, ty)) = value.as_ref().and_then(|value| value.constant_value().zip(value.ty().as_int()))
            {
                let shown = if IntType::INT.holds(value) && (ty.signed || value >= 0) { IntType::INT } else { ty };
                self.assert(format!("{operand} == {}", integer(value, shown)), "value", place);
                if is_overridable(unit, definition) {
                    self.same_operand(definition, ty, place, epoch);
                }
                return;
            }
            if let Some(value) = value.filter(|value| value.ty().as_float().is_some()) {
                if self.pins_floats {
                    let same = format!(
                        "sizeof({name}) == sizeof({}) && {operand} == {}",
                        show_type(&plain(value.ty())),
                        expansion(unit, name, epoch)
                    );
                    // A comparison of floats is no integer constant expression, but both compilers fold it in this form.
                    self.assert(format!("__builtin_constant_p({name}) ? {same} : 0"), "value", place);
                }
                return;
            }
            if let Some(ty) = unit
                .type_at(name, epoch)
                .filter(|ty| ty.is_arithmetic() && definition.body.iter().all(|word| &*word.text != "enum"))
            {
                let is_type = |word: &lex::Lexeme| !["const", "volatile", "register", "static"].contains(&&*word.text);
                if definition.body.iter().any(is_type) {
                    return self.same_type(name, &ty, place);
                }
            }
        }
        self.conditions_against(name);
        if let Author::File(file, offset) = definition.author {
            let file = &unit.stream.files[file];
            self.conditions_around(file, &(offset..offset + 1));
            // Where the macro is nowhere in sight, nothing may replace it.
            for default in defaults(unit, definition).filter(|_| live.is_none()) {
                self.condition_elsewhere(file, default);
            }
        }
        if let Some((place, epoch)) = live.filter(|_| is_overridable(unit, definition)) {
            self.same_text(definition, place, epoch);
        }
    }

    /// The same value could come as `4u`, or as `2 + 2`, which other operators would take apart.
    fn same_operand(&mut self, definition: &Macro, ty: IntType, place: Place, epoch: Epoch) {
        let name = &definition.name;
        let tokens = self.unit.stream.macros.expand(&lex::tokens(name.as_bytes()), epoch).unwrap_or_default();
        let words = lex::tokens(Vec::from_iter(tokens.iter().map(|token| &*token.text)).join(" ").as_bytes());
        if words.len() > 1 && !self.unit.is_parenthesised(&words) {
            return self.same_text(definition, place, epoch);
        }
        let same_type = match self.unit.is_cpp() {
            true => format!("__is_same(decltype(+{name}), {})", ty.promoted().name),
            false => format!("__builtin_types_compatible_p(__typeof__({name}), {})", ty.name),
        };
        self.assert(format!("{same_type} && sizeof {name} == sizeof({name})"), "type", place);
    }

    /// A macro that `-D` can replace and that is no constant is pinned by the text that it expands to.
    fn same_text(&mut self, definition: &Macro, place: Place, epoch: Epoch) {
        let params = definition.params.as_ref().map(|params| format!("({})", params.join(", ")));
        let example = format!("{}{}", definition.name, params.unwrap_or_default());
        let Some(text) = self.unit.stream.macros.quoted(&lex::tokens(example.as_bytes()), epoch) else { return };
        let [quote, expansion] =
            ["QUOTE", "EXPANSION"].map(|stem| fresh_name(stem, |name| self.unit.is_name_taken(name)));
        let pin = self.assertion(format!("!__builtin_strcmp({expansion}({example}), \"{text}\")"), "macro");
        self.add(format!("#define {quote}(...) #__VA_ARGS__\n#define {expansion}(...) {quote}(__VA_ARGS__)\n{pin}\n#undef {quote}\n#undef {expansion}"), place);
    }

    fn same_type(&mut self, name: &str, ty: &Type, place: Place) {
        if self.unit.is_cpp() {
            let mut own = ty.clone();
            own.spelling = None;
            let (name, own) = (self.unit.qualified(name), show_type(&own).replace("_Bool", "bool"));
            let is_enumeration =
                ty.spelling.as_ref().is_some_and(|it| self.unit.globals.scope.enumerations.contains(it));
            return if !is_enumeration {
                self.assert(format!("__is_same({name}, {own})"), "type", place)
            };
        }
        let name = if ty.qualifiers.atomic { &format!("__typeof__((void)0, *({name} *)0)") } else { name };
        self.assert(format!("__builtin_types_compatible_p({name}, {})", show_type(&plain(ty))), "type", place);
    }

    fn assert(&mut self, condition: String, what: &str, place: Place) {
        self.add(self.assertion(condition, what), place);
    }

    fn assertion(&self, condition: String, what: &str) -> String {
        self.assertion_for(self.name, condition, what)
    }

    fn assertion_for(&self, subject: &str, condition: String, what: &str) -> String {
        let extension = if self.unit.standard() < 201112 { "__extension__ " } else { "" };
        let keyword = if self.unit.is_cpp() { "static_assert" } else { "_Static_assert" };
        format!("{extension}{keyword}({condition}, \"{subject} was optimised for this {what}\");")
    }

    fn add(&mut self, pin: String, place: Place) {
        let line = (place, pin);
        if !self.lines.contains(&line) {
            self.lines.push(line);
        }
    }
}

/// The conditionals that give the macro this definition unless it has one.
fn defaults<'a>(unit: &'a Unit, definition: &'a Macro) -> impl Iterator<Item = &'a Conditional> {
    let place = if let Author::File(file, offset) = definition.author { Some((file, offset)) } else { None };
    place.into_iter().flat_map(move |(file, offset)| {
        let conditionals = unit.stream.files[file].conditionals.iter();
        conditionals.filter(move |it| it.bytes().contains(&offset) && has_word(&differs(it), &definition.name))
    })
}

fn is_overridable(unit: &Unit, definition: &Macro) -> bool {
    definition.author == Author::CommandLine || defaults(unit, definition).next().is_some()
}

/// The globals and enumerators that the item names now, and the functions that it has code from.
fn names_relied_on(item: &Term, unit: &Unit) -> BTreeSet<String> {
    let is_foreign = |span: &&Span| !item.span().is_some_and(|own| is_within(span, own));
    let spans = Vec::from_iter(item.descendants().filter_map(Term::span).filter(is_foreign));
    let gave_code = |(_, definition): &(&Var, &Term)| {
        definition.span().is_some_and(|whole| spans.iter().any(|span| is_within(span, whole)))
    };
    let sources = unit.linker.definitions.iter().filter(gave_code).map(|(var, _)| var.clone());
    let globals = item.free_vars().into_iter().chain(sources).map(|var| var.name().to_owned());
    let from_script = item.descendants().filter(|term| term.span().is_none()).filter_map(Term::spelling);
    globals.chain(from_script.map(|name| name.to_string())).collect()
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
