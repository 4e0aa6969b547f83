//! Statements and top-level items.

use super::{
    Printer, cpp,
    reuse::{is_unchanged, result, same_head},
    writer::Shift,
};
use crate::{
    layout::bytes,
    read::lex::{Class, Lexeme},
};
use optitrust_ast::{BinOp, Function, Kind, Loop, Repeat, Span, Storage, Term, TypeDef, TypeKind, UnOp, Var};

pub fn is_expression(term: &Term) -> bool {
    use Kind::*;
    match term.kind() {
        Let(..) | Seq(_) | If(..) | For(_) | Repeat(_) | Break | Continue | Return(_) | Function(_) | TypeDef(_) => {
            false
        }
        Opaque(_) => !term.ty().is_void(),
        _ => true,
    }
}

fn is_empty(term: &Term) -> bool {
    term.statements().is_empty() && term.notes().after.is_empty()
}

/// The parts before the body.
fn heading_parts(term: &Term) -> Vec<&Term> {
    let mut parts = term.children();
    parts.truncate(if matches!(term.kind(), Kind::If(..)) { 1 } else { parts.len().saturating_sub(1) });
    parts
}

fn first_body(term: &Term) -> &Term {
    term.child(heading_parts(term).len())
}

/// The pragmas that say how steps asked for a loop to be run.
pub fn mode_pragma(term: &Term) -> Option<String> {
    let Loop { mode, by, .. } = term.as_loop()?;
    let mut pragma = match (&mode.parallel, mode.simd) {
        (Some(_), true) => "omp parallel for simd".to_owned(),
        (Some(_), false) => "omp parallel for".to_owned(),
        (None, true) => "omp simd".to_owned(),
        (None, false) => {
            // A loop can have only one hint.
            let has_hint = term.directives().iter().any(|directive| directive.text.contains("unroll"));
            return (mode.unroll && !has_hint).then(|| {
                format!("GCC unroll {}", term.constant_count().unwrap_or((*by).max(8).into()).clamp(1, 1024))
            });
        }
    };
    if let Some(parallel) = &mode.parallel {
        pragma.extend((parallel.collapse > 1).then(|| format!(" collapse({})", parallel.collapse)));
        pragma.extend(parallel.schedule.iter().map(|schedule| format!(" schedule({schedule})")));
    }
    pragma.extend(mode.team.iter().map(|team| format!(" num_threads({team})")));
    pragma.extend(mode.lanes.map(|lanes| format!(" simdlen({lanes})")));
    pragma.extend(mode.reductions.iter().map(|(op, var)| format!(" reduction({}:{var})", op.symbol())));
    if mode.parallel.as_ref().is_some_and(|parallel| !parallel.is_users) {
        pragma += if mode.simd { " if(parallel: !omp_in_parallel())" } else { " if(!omp_in_parallel())" };
    }
    Some(pragma)
}

impl Printer<'_> {
    /// A statement without its notes, from the current position to the end of its last line.
    pub(super) fn statement(&mut self, term: &Term) {
        let indent = self.out.indent();
        match term.kind() {
            Kind::Seq(_) => self.braced(term, &indent),
            Kind::If(..) => self.branch(term, &indent),
            Kind::For(_) | Kind::Repeat(Repeat { tests_first: true, .. }) => {
                let heading = self.heading(term, &indent);
                self.body(first_body(term), heading.as_ref(), &indent, false);
            }
            Kind::Repeat(repeat) => {
                self.write("do");
                self.body(&repeat.body, None, &indent, true);
                self.write(" while (");
                self.part(term, 1, &repeat.condition);
                self.write(");");
            }
            Kind::Function(_) | Kind::TypeDef(_) => self.item(term),
            Kind::Opaque(opaque) if opaque.text.starts_with('#') => {
                self.write(&opaque.text);
                self.out.close_line();
            }
            Kind::Opaque(opaque) if !is_expression(term) => self.write(&opaque.text),
            _ => {
                let text = self.capture(|this| this.simple(term));
                self.wrapped(&[&text[..], b";"].concat(), term.span(), &indent);
            }
        }
    }

    /// Writes one rewritten line, after any comments of `source` that it has lost.
    fn wrapped(&mut self, text: &[u8], source: Option<&Span>, indent: &[u8]) {
        if let Some((file, source)) =
            self.unit.zip(source).and_then(|(unit, source)| Some((unit.stream.file_named(source)?, bytes(source))))
        {
            // One in a macro's arguments would come with each statement of the macro.
            let is_own_comment =
                |lexeme: &&Lexeme| lexeme.class == Class::Comment && file.uses_in(&lexeme.bytes).is_empty();
            for comment in file.lexemes_in(&source).iter().filter(is_own_comment) {
                let comment = &file.source.bytes[comment.bytes.clone()];
                let first_line = comment.split(|&byte| byte == b'\n').next().unwrap_or(comment).trim_ascii();
                if !text.windows(first_line.len()).any(|window| window == first_line) {
                    self.out.copy(comment, &Shift::default(), true);
                    self.out.line(indent);
                }
            }
        }
        let start = self.out.bytes.len();
        self.out.write(text);
        if self.unit.is_some() {
            self.out.wrap(start, indent);
        }
    }

    /// A statement of one line, without its semicolon.
    fn simple(&mut self, term: &Term) {
        match term.kind() {
            Kind::Break => self.write("break"),
            Kind::Continue => self.write("continue"),
            Kind::Return(value) => {
                self.write(if value.is_some() { "return " } else { "return" });
                let referent = value.as_ref().filter(|_| self.site.returns_reference).map(cpp::referent);
                referent.as_ref().or(value.as_ref()).into_iter().for_each(|value| self.stored(value));
            }
            // To clang, a second spelling of the lengths would be another type.
            Kind::Let(var, Some(value)) if self.is_cpp() && cpp::has_variable_rows(var.ty()) && !var.is_reference() => {
                self.declaration(var, term);
                self.write(&format!(" = (decltype({var}))"));
                let pointer = match value.kind() {
                    Kind::Cast(pointer) if pointer.ty().element().is_some() => pointer,
                    _ => value,
                };
                self.part(&pointer.clone().cast(var.ty()), 0, pointer);
            }
            Kind::Let(var, value) => {
                self.declaration(var, term);
                if let Some(value) = value {
                    self.write(" = ");
                    self.initialiser(&if var.is_reference() { cpp::referent(value) } else { value.clone() });
                }
            }
            _ => self.expression(term),
        }
    }

    fn declaration(&mut self, var: &Var, term: &Term) {
        let is_external =
            self.unit.is_some_and(|unit| unit.linker.externals.contains_key(var.name()) && self.site.locals.is_empty());
        let was_extern = term.span().is_some_and(|span| span.bytes().starts_with(b"extern"));
        self.write(match var.storage() {
            _ if var.is_automatic() => "",
            _ if was_extern && self.has_c_linkage() => "extern \"C\" ",
            _ if was_extern => "extern ",
            _ if is_external => "",
            Storage::Function if !self.site.locals.is_empty() => "",
            _ => "static ",
        });
        self.write(if var.storage() == Storage::ThreadLocal { self.thread_local() } else { "" });
        let attributes = self.unit.zip(var.span()).and_then(|(unit, span)| unit.layout.attributes.get(&span.into()));
        if let Some(attributes) = attributes {
            self.write(&format!("{attributes} "));
        }
        let declaration = self.declarator(var.ty(), var.name());
        self.write(&declaration);
        if attributes.is_none_or(|attributes| !attributes.contains("lign")) {
            self.write(&self.raised(var.ty()));
        }
        // A buffer that starts on a cache line needs the fewest lines.
        if var.storage() == Storage::Scratch && var.ty().is_array() {
            self.write(&self.aligned(64));
        }
    }

    pub(super) fn thread_local(&self) -> &'static str {
        if self.is_cpp() { "thread_local " } else { "_Thread_local " }
    }

    /// Whether the item that stood here starts with `extern "C"`.
    fn has_c_linkage(&self) -> bool {
        self.site.span.is_some() && self.unit.is_some_and(|unit| unit.stream.is(self.site.token + 1, "\"C\""))
    }

    /// Writes a statement up to its body. Returns the source's bytes if it is a copy of them.
    fn heading(&mut self, term: &Term, indent: &[u8]) -> Option<Span> {
        let headings = self.unit.map(|unit| &unit.layout.headings);
        let keys = [term.span(), term.as_loop().and_then(|header| header.stop.span())];
        let [own, by_bound] = keys.map(|key| headings?.get(&key?.into()));
        let is_copy = |(old, span): &&(Term, Span)| {
            // OpenMP accepts only the plain forms of a header.
            let is_plain =
                span.bytes().starts_with(b"for") && old.as_loop().is_some_and(|old| old.stop.span().is_some());
            let same_parts =
                || heading_parts(term).into_iter().zip(heading_parts(old)).all(|(new, old)| is_unchanged(new, old));
            same_head(term, old)
                && same_parts()
                && (is_plain || mode_pragma(term).is_none())
                && (self.can_copy(span) || old.as_function().is_some())
        };
        if let Some((_, span)) = own.filter(is_copy).or(by_bound.filter(is_copy)) {
            self.copy(span, &self.out.shift_for(span));
            return Some(span.clone());
        }
        let text = self.capture(|this| match term.kind() {
            Kind::For(header) => this.counted_heading(header),
            Kind::Repeat(repeat) => this.general_heading(term, repeat),
            Kind::Function(function) => this.signature(function),
            _ => {
                this.write("if (");
                this.part(term, 0, term.child(0));
                this.write(")");
            }
        });
        // Nothing may come between a pragma and its loop but comments, which these are.
        self.wrapped(&text, own.map(|(_, span)| span), indent);
        None
    }

    fn counted_heading(&mut self, header: &Loop) {
        let Loop { index, step, .. } = header;
        let start = if header.declares { self.declarator(index.ty(), index.name()) } else { index.name().into() };
        self.write(&format!("for ({start} = "));
        self.stored(&header.start);
        self.write("; ");
        self.binary(header.comparison, &Term::read(index), &header.stop);
        let is_literal = |term: &Term| term.spelling().is_none_or(|spelling| &**spelling == "1");
        let is_wide = index.ty().as_int().is_some_and(|int| int.bits >= 64);
        let (operator, amount) = match step.kind() {
            Kind::Unary(UnOp::Neg, amount) => (BinOp::Sub, amount.clone()),
            Kind::Int(value @ ..0) if is_literal(step) => (BinOp::Sub, Term::new(Kind::Int(-value), step.ty().clone())),
            _ => (BinOp::Add, step.clone()),
        };
        let symbol = operator.symbol();
        if amount.constant_value() == Some(1) && is_literal(&amount) {
            self.write(&format!("; {index}{symbol}{symbol}"));
        } else {
            self.write(&format!("; {index} {symbol}= "));
            if is_wide { self.stored(&amount) } else { self.part(&Term::seq(vec![]), 0, &amount) }
        }
        self.write(")");
    }

    fn general_heading(&mut self, term: &Term, repeat: &Repeat) {
        if is_empty(&repeat.init) && is_empty(&repeat.advance) && !is_empty(&repeat.condition) {
            self.write("while (");
            self.part(term, 1, &repeat.condition);
            return self.write(")");
        }
        self.write("for (");
        let mut base = String::new();
        for (position, statement) in repeat.init.statements().iter().enumerate() {
            let text = self.text(|this| this.simple(statement));
            let rest = text.strip_prefix(&base).filter(|_| position > 0).unwrap_or(&text).trim_end_matches(';');
            self.write(&format!("{}{rest}", if position > 0 { ", " } else { "" }));
            // The declarators of one declaration share what stands before the first one's name and stars.
            if let (Kind::Let(var, _), 0) = (statement.kind(), position) {
                let mut ty = var.ty();
                while let Some(element) = ty.element().filter(|_| ty.spelling.is_none()) {
                    ty = element;
                }
                base = self.declarator(ty, "") + " ";
            }
        }
        for (separator, part) in [(";", &repeat.condition), (";", &repeat.advance)] {
            self.write(separator);
            for (position, expression) in part.statements().iter().enumerate() {
                self.write(if position > 0 { ", " } else { " " });
                self.operand(expression, part.is(&repeat.condition) && matches!(expression.kind(), Kind::Set { .. }));
            }
        }
        self.write(")");
    }

    fn branch(&mut self, term: &Term, indent: &[u8]) {
        let Kind::If(_, yes, no) = term.kind() else { return };
        let heading = self.heading(term, indent);
        let chained = match no.statements() {
            [only] if !self.was_braced(no) && only.notes().before.is_empty() && only.directives().is_empty() => {
                Some(only)
            }
            _ => None,
        };
        let chained = chained.filter(|only| matches!(only.kind(), Kind::If(..)) && only.notes().after.is_empty());
        // Braces keep an `else` with its own `if`.
        let has_inner_branch =
            yes.descendants().any(|part| matches!(part.kind(), Kind::If(..) | Kind::Opaque(_)) && !is_expression(part));
        let has_pragma = [yes, no]
            .iter()
            .flat_map(|block| block.statements())
            .any(|it| mode_pragma(it).is_some() && !it.is_unrolled());
        let is_generated = term.span().is_none() && !is_empty(no) || has_pragma;
        let is_braced = self.body(yes, heading.as_ref(), indent, has_inner_branch || is_generated);
        if is_empty(no) {
            return;
        }
        if is_braced && !self.out.style.brace_on_own_line {
            self.write(" ")
        } else {
            self.out.line(indent)
        }
        self.write("else");
        match chained {
            Some(next) => {
                self.write(" ");
                self.branch(next, indent);
            }
            None => drop(self.body(no, None, indent, is_braced && no.span().is_none() || is_generated)),
        }
    }

    fn signature(&mut self, function: &Function) {
        let mut params: Vec<String> =
            function.params.iter().map(|param| self.declarator(param.ty(), param.name())).collect();
        let is_variadic =
            matches!(function.var.ty().kind(), TypeKind::Function(it) if it.variadic && !it.params.is_empty());
        params.extend(is_variadic.then(|| "...".into()));
        let params = if params.is_empty() { "void".into() } else { params.join(", ") };
        let signature =
            self.declarator(&result(&function.var), &format!("{}({params})", self.qualified(function.var.name())));
        self.write(if self.has_c_linkage() { "extern \"C\" " } else { "" });
        self.write(&format!("{}{signature}", if function.is_static { "static " } else { "" }));
    }

    pub(super) fn item(&mut self, term: &Term) {
        match term.kind() {
            Kind::Function(function) => {
                let heading = self.heading(term, b"");
                self.body(&function.body, heading.as_ref(), b"", true);
            }
            Kind::TypeDef(TypeDef { name, ty }) => {
                let source = term.span().map(Span::bytes);
                let record = ty.as_record().filter(|_| {
                    source.map_or(ty.spelling.as_ref().is_none_or(|it| it == name), |it| it.contains(&b'{'))
                });
                let is_tag = record.is_some_and(|record| record.tag.as_ref() == Some(name))
                    && !source.is_some_and(|it| it.starts_with(b"typedef") || it.starts_with(b"using"));
                self.write(if is_tag { "" } else { "typedef " });
                let mut unnamed = ty.clone();
                unnamed.spelling.take_if(|spelling| spelling == name);
                let declarator = match record {
                    Some(record) => {
                        self.record(record);
                        if is_tag { String::new() } else { format!(" {name}") }
                    }
                    None => self.declarator(&unnamed, name),
                };
                let raised = if is_tag { String::new() } else { self.raised(ty) };
                self.write(&format!("{declarator}{raised};"));
            }
            _ => self.statement(term),
        }
    }
}
