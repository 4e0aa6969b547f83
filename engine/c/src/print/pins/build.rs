//! Pins for what the target, the flags and the C library decide.

use super::{Item, Pins, Place, rewrites_floats};
use crate::{
    Unit,
    lower::Fragment,
    print::expressions::integer,
    read::{
        lex::{Class, Lexeme},
        library,
        macros::{Author, Macro},
        stream::{File, Stream, Use},
        syntax::code_points,
    },
};
use optitrust_ast::{Diagnostic, FloatType, IntType, Kind, Result, Term, TypeKind, fresh_name};
use std::{collections::HashSet, sync::Arc};

fn computes_with_floats(term: &Term) -> bool {
    let is_operation = matches!(term.kind(), Kind::Binary(..) | Kind::Set { op: Some(_), .. });
    is_operation && (term.ty().as_float().is_some() || matches!(term.ty().kind(), TypeKind::Vector(..)))
}

fn is_double_literal(term: &Term) -> bool {
    matches!(term.kind(), Kind::Float(_)) && term.ty().as_float() == Some(FloatType::Double)
}

/// Refuses a rewritten item to which the build would give another meaning than its terms have.
pub fn check_buildable(unit: &Unit, item: &Term) -> Result<()> {
    let dialect = unit.dialect();
    let declares_index = |term: &&Term| term.as_loop().is_some_and(|header| header.declares);
    if let Some(term) = item.descendants().find(declares_index).filter(|_| unit.standard() < 199901) {
        return Err(Diagnostic::refused("the rewritten loops declare their indices, which needs C99 or later")
            .at(term, "this loop")
            .help("compile with -std=gnu99"));
    }
    if let Some(term) =
        item.descendants().find(|term| computes_with_floats(term)).filter(|_| unit.has_excess_precision())
    {
        return Err(Diagnostic::refused("the build computes floats with excess precision, so moving one may round it")
            .at(term, "computed here")
            .help("compile with -mfpmath=sse, and without -ffp-eval-method"));
    }
    if item.descendants().any(|term| dialect.has_single_constants && is_double_literal(term)) {
        return Err(Diagnostic::refused("the rewritten code needs a `double` constant, and the build has none")
            .help("leave out -fsingle-precision-constant"));
    }
    Ok(())
}

/// Whether the term does more with a plain `char` than to copy it.
fn computes_with_char(term: &Term) -> bool {
    let is_char = |term: &Term| term.ty().as_int().is_some_and(|int| int.name == "char");
    let copies = is_char(term) && matches!(term.kind(), Kind::Set { op: None, .. } | Kind::Get(_))
        || matches!(term.kind(), Kind::Seq(_) | Kind::AddressOf(_))
        || matches!(term.kind(), Kind::Let(var, _) if is_char(&Term::var(var)));
    !copies && term.children().into_iter().any(is_char)
}

/// Whether the token starts the type of an enumeration, and not just a list of constants.
fn is_enumeration_type(stream: &Stream, at: usize) -> bool {
    let body = (at + 1..=at + 2).find(|open| stream.is(*open, "{"));
    stream.is(at, "enum") && !body.is_some_and(|open| stream.is(stream.closing(open) + 1, ";"))
}

impl Pins<'_> {
    /// `reached` are the items that the proofs for `item` may have read.
    pub(super) fn build(&mut self, item: &Term, reached: &HashSet<Item>) {
        let (unit, dialect) = (self.unit, self.unit.dialect());
        let callees = unit.linker.definitions.iter().filter(|(function, _)| self.seen.contains(function.name()));
        let terms = Vec::from_iter([item].into_iter().chain(callees.map(|(_, it)| it)).flat_map(Term::descendants));
        let has_token = |holds: &dyn Fn(&Stream, usize) -> bool| {
            let stream = |other: &Option<usize>| other.map_or(&unit.stream, |other| &unit.others[other].0);
            reached.iter().any(|(other, tokens)| tokens.clone().any(|at| holds(stream(other), at)))
        };
        let is_high_character = |stream: &Stream, at: usize| {
            let token = &stream.tokens[at];
            token.class == Class::Character && code_points(&token.text).iter().any(|value| *value > 127)
        };
        let is_long = |term: &&Term| term.ty().as_int().is_some_and(|int| int.bits == 64);

        let mut target = vec![];
        target.extend(terms.iter().any(is_long).then_some("sizeof(long) == 8"));
        target.extend(item.descendants().any(computes_with_floats).then_some("__FLT_EVAL_METHOD__ % 16 <= 0"));
        let mut pins = Vec::from_iter((!target.is_empty()).then(|| (target.join(" && "), "target")));
        if terms.iter().any(|term| computes_with_char(term)) || has_token(&is_high_character) {
            pins.push((format!("(char)255 == {}", if dialect.has_unsigned_char { 255 } else { -1 }), "sign of char"));
        }
        let names_enumeration = |stream: &Stream, at: usize| {
            unit.globals.scope.enumerations.contains(&stream.tokens[at].text) && !stream.is(at.wrapping_sub(1), "enum")
        };
        if has_token(&is_enumeration_type) || has_token(&names_enumeration) {
            let size = if dialect.has_short_enums { 1 } else { 4 };
            let is_taken =
                |name: &str| unit.is_name_taken(name) || unit.stream.tokens.iter().any(|token| token.is(name));
            let name = fresh_name(&format!("{}_enumerator", self.name.replace(' ', "_")), is_taken);
            // C++ lets no `sizeof` define a type.
            let measured = if unit.is_cpp() { name.clone() } else { format!("enum {{ {name} }}") };
            if unit.is_cpp() {
                self.add(format!("enum {{ {name} }};"), Place::Before);
            }
            self.assert(format!("sizeof({measured}) == {size}"), "size of enum", Place::Before);
        }
        let has = |holds: fn(&Term) -> bool| item.descendants().any(holds);
        if has(|it| matches!(it.ty().kind(), TypeKind::Vector(..))) && has(|it| matches!(it.kind(), Kind::Field(..))) {
            let is_taken = |name: &str| unit.stream.macros.ever_defines(name);
            let [first, second] = ["first", "second"].map(|stem| fresh_name(stem, is_taken));
            let members = format!("{{ char {first}; long {second}; }}");
            if dialect.packs_structures || unit.has_pragma("pack") {
            } else if unit.is_cpp() {
                let name = fresh_name(&format!("{}_padding", self.name.replace(' ', "_")), |it| unit.is_name_taken(it));
                self.add(format!("struct {name} {members};"), Place::Before);
                self.assert(format!("sizeof({name}) == 16"), "packing", Place::Before);
            } else {
                pins.push((format!("sizeof(struct {members}) == 16"), "packing"));
            }
        }
        let has_literal = |term: &Term| matches!(term.kind(), Kind::Float(_)) && dialect.has_single_constants;
        if item.descendants().any(|term| is_double_literal(term) || has_literal(term)) && rewrites_floats(item, unit) {
            pins.push((
                format!("sizeof(1.0) == {}", if dialect.has_single_constants { 4 } else { 8 }),
                "type of constant",
            ));
        }
        let assertion = |(condition, what)| self.assertion_for("the code", condition, what);
        self.of_build = pins.into_iter().map(assertion).collect();
    }

    /// The macros of the C library and the compiler that the user's code names in one use of a macro.
    pub(super) fn library_macros(&mut self, file: &File, used: &Use) {
        let (library, own): (Vec<_>, Vec<_>) = used.macros.iter().partition(|it| it.author == Author::System);
        let bodies = own.iter().flat_map(|definition| &definition.body);
        let written = Vec::from_iter(file.lexemes_in(&used.bytes).iter().chain(bodies));
        for definition in library.into_iter().filter(|it| written.iter().any(|word| word.text == it.name)) {
            if &*definition.name == "assert" {
                self.assertions(definition, &written);
            } else if definition.params.is_none() && !library::has_fixed_value(&definition.name) {
                self.library_constant(definition);
            }
        }
    }

    fn library_constant(&mut self, definition: &Arc<Macro>) {
        let (name, Some((place, epoch))) = (&definition.name, self.place_of(definition)) else { return };
        let value = self.unit.fragment(name, Fragment::Expression, epoch, &[]).ok();
        if let Some((value, ty)) = value.and_then(|value| value.constant_value().zip(value.ty().as_int())) {
            let ty = if ty.signed && IntType::INT.holds(value) { IntType::INT } else { ty };
            self.assert(format!("({name}) == {}", integer(value, ty)), "value", place);
        }
    }

    /// Under `NDEBUG` no proof has seen what is asserted. Otherwise it only matters if a proof may have relied on it:
    /// on what it assigns, or for a contract on what it tests.
    fn assertions(&mut self, assert: &Arc<Macro>, written: &[&Lexeme]) {
        let (unit, Some((place, epoch))) = (self.unit, self.place_of(assert)) else { return };
        let is_idle = !assert.body.iter().any(|word| word.text.starts_with("__assert"));
        let assigns = |word: &&Lexeme| {
            let is_operator = word.class == Class::Punctuator && !["==", "!=", "<=", ">="].contains(&&*word.text);
            let callee = unit.global(&word.text).and_then(|function| unit.definition(function));
            is_operator && (word.text.ends_with('=') || ["++", "--"].contains(&&*word.text))
                || callee.is_some_and(|callee| !callee.is_formula())
        };
        let has_contracts = unit.global("__requires").is_some();
        // Otherwise the file itself sets `NDEBUG` round the header.
        if is_idle == unit.stream.macros.at("NDEBUG", epoch).is_some()
            && (is_idle || has_contracts || written.iter().any(assigns))
        {
            self.forbid(if is_idle { "!defined(NDEBUG)" } else { "defined(NDEBUG)" }, place);
        }
    }
}
