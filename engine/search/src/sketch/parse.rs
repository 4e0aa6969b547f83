//! The grammar of sketches, but for statement patterns.

use super::{
    By, For, Form, Guide, Item, Rewriting, Sketch, Verb, Words,
    lex::{Class, Token, tokens},
};
use optitrust_ast::{Diagnostic, Name, Result, SourceFile, Span};
use std::sync::Arc;

/// Of blocks and of expressions together.
const MAX_NESTING: usize = 200;
const MAX_ITEMS: usize = 2000;
const MAX_SIZE: u64 = i32::MAX as u64;
const LOOP_WORDS: [&str; 7] = ["parallel", "simd", "unroll", "skew", "split", "trapezoid", "prefetch"];

impl Sketch {
    pub fn parse(file: &Arc<SourceFile>) -> Result<Self> {
        Self::parse_span(&Span::new(file, 0..file.bytes.len()))
    }

    /// Parses a sketch that is part of a file.
    pub fn parse_span(text: &Span) -> Result<Self> {
        let sketch = Reader { tokens: tokens(text)?, position: 0, nesting: 0, items: 0 }.sketch()?;
        sketch.guides.iter().try_for_each(|guide| check_sizes(&guide.items, &mut vec![]))?;
        Ok(sketch)
    }
}

pub(super) struct Reader {
    tokens: Vec<Token>,
    pub position: usize,
    pub nesting: usize,
    items: usize,
}

impl Reader {
    pub fn peek(&self, ahead: usize) -> &Token {
        &self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    pub fn sees(&self, text: &str) -> bool {
        self.peek(0).text == text
    }

    pub fn take(&mut self) -> Token {
        let token = self.peek(0).clone();
        self.position += usize::from(token.class != Class::End);
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let seen = self.sees(text);
        self.position += usize::from(seen);
        seen
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let token = self.peek(0);
        let found =
            if token.class == Class::End { "the end of the sketch".into() } else { format!("`{}`", token.text) };
        Diagnostic::unusable(format!("expected {what}, found {found}")).label(&token.span, format!("expected {what}"))
    }

    pub fn name(&mut self, what: &str) -> Result<Name> {
        if self.peek(0).class == Class::Word { Ok(self.take().text.into()) } else { Err(self.expected(what)) }
    }

    /// A variable, a field or a cell, as `show` spells it.
    fn held(&mut self) -> Result<Name> {
        let mut text = String::from(if self.eat("*") { "*" } else { "" });
        text += &self.name("the name of a parameter")?;
        loop {
            if self.sees(".") || self.sees("->") {
                text += &self.take().text;
                text += &self.name("the name of a field")?;
            } else if self.eat("[") {
                if !matches!(self.peek(0).class, Class::Number | Class::Word) {
                    return Err(self.expected("a constant"));
                }
                text += &format!("[{}]", self.take().text);
                self.expect("]")?;
            } else {
                return Ok(text.into());
            }
        }
    }

    pub fn descend(&mut self) -> Result<()> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            let error = Diagnostic::unusable(format!("the sketch is nested more than {MAX_NESTING} deep"));
            return Err(error.label(&self.peek(0).span, "here"));
        }
        Ok(())
    }

    /// From the token at `first` to the last one taken.
    fn span_from(&self, first: usize) -> Span {
        Span { end: self.tokens[self.position.max(first + 1) - 1].span.end, ..self.tokens[first].span.clone() }
    }

    /// Keywords are not reserved: `stage = _;` is a statement.
    fn sees_keyword(&self, keyword: &str) -> bool {
        let next = self.peek(1);
        self.sees(keyword) && (next.class != Class::Symbol || ["{", "}", "..."].contains(&&*next.text))
    }

    /// Takes a keyword that is an item by itself.
    fn eat_lone(&mut self, keyword: &str) -> bool {
        (self.sees_keyword(keyword) || self.peek(1).text == ";") && self.eat(keyword)
    }

    fn sketch(&mut self) -> Result<Sketch> {
        let mut sketch = Sketch::default();
        let mut guide = Guide::default();
        loop {
            if self.sees_keyword("function") {
                let first = self.take();
                if sketch.function.is_some() {
                    return Err(
                        Diagnostic::unusable("a sketch rewrites one function").label(&first.span, "a second one")
                    );
                }
                let span = self.peek(0).span.clone();
                sketch.function = Some((self.name("the name of a function")?, span));
                self.eat(";");
            } else if self.sees_keyword("when") {
                self.take();
                if ["==", ".", "->", "["].contains(&&*self.peek(1).text) || self.sees("*") {
                    let name = self.held()?;
                    self.expect("==")?;
                    let value = self.peek(0).text.parse().map_err(|_| self.expected("a whole number"))?;
                    self.take();
                    sketch.values.push((name, value));
                } else {
                    self.expect("worthwhile")?;
                    sketch.spares_small_calls = true;
                }
                self.eat(";");
            } else if self.sees_at() {
                if !guide.items.is_empty() || guide.at.is_some() {
                    return Err(self.misplaced_at());
                }
                guide.at = Some(self.target()?);
            } else if self.sees_keyword("then") || self.peek(0).class == Class::End {
                if guide.items.is_empty() {
                    return Err(self.expected("a loop, a statement or `...`"));
                }
                sketch.guides.push(std::mem::take(&mut guide));
                if !self.eat("then") {
                    return Ok(sketch);
                }
            } else if self.sees("}") {
                return Err(Diagnostic::unusable("this `}` closes nothing").label(&self.peek(0).span, "here"));
            } else {
                guide.items.push(self.item()?);
            }
        }
    }

    fn misplaced_at(&self) -> Diagnostic {
        Diagnostic::unusable("`at` comes once, at the start of a guide")
            .label(&self.peek(0).span, "here")
            .help("to work in another place, start a new guide with `then`")
    }

    /// Tells `at [cFor("t")]` from `at[i] = _;`.
    fn sees_at(&self) -> bool {
        let mut rest = self.tokens[self.position..].iter().skip(1);
        let after_list = rest.find(|token| token.text == "]").and_then(|_| rest.next());
        let assigns = after_list.is_some_and(|token| token.class == Class::Symbol && token.text.ends_with('='));
        self.sees_keyword("at") || (self.sees("at") && self.peek(1).text == "[" && !assigns)
    }

    /// A Starlark list or call, which the script engine reads.
    fn target(&mut self) -> Result<Span> {
        self.take();
        let first = self.position;
        self.position += usize::from(self.peek(0).class == Class::Word);
        if !self.sees("[") && !self.sees("(") {
            self.position = first;
            return Err(self.expected("a target such as `[cFor(\"t\")]`"));
        }
        let opening = self.take();
        let mut depth = 1;
        while depth > 0 {
            let token = self.take();
            match &*token.text {
                "[" | "(" => depth += 1,
                "]" | ")" => depth -= 1,
                "" => return Err(never_closed(&opening)),
                _ => {}
            }
        }
        let span = self.span_from(first);
        self.eat(";");
        Ok(span)
    }

    fn block(&mut self) -> Result<Vec<Item>> {
        let opening = self.peek(0).clone();
        self.expect("{")?;
        self.descend()?;
        let mut items = vec![];
        while !self.eat("}") {
            if self.peek(0).class == Class::End {
                return Err(never_closed(&opening));
            }
            if self.sees_at() {
                return Err(self.misplaced_at());
            }
            if self.sees_keyword("then") || self.sees_keyword("function") {
                let error = Diagnostic::unusable(format!("`{}` cannot stand inside a block", self.peek(0).text));
                return Err(error.label(&self.peek(0).span, "here").label(&opening.span, "this block is still open"));
            }
            items.push(self.item()?);
        }
        self.nesting -= 1;
        Ok(items)
    }

    /// As in C, a branch of one statement needs no braces.
    fn branch(&mut self) -> Result<Vec<Item>> {
        if self.sees("{") {
            return self.block();
        }
        self.descend()?;
        let item = self.item()?;
        self.nesting -= 1;
        Ok(vec![item])
    }

    fn item(&mut self) -> Result<Item> {
        let first = self.position;
        self.items += 1;
        if self.items > MAX_ITEMS {
            let error = Diagnostic::unusable(format!("the sketch has more than {MAX_ITEMS} items"));
            return Err(error.label(&self.peek(0).span, "here"));
        }
        let mut head = None;
        let form = if self.sees("for") || LOOP_WORDS.iter().any(|word| self.sees_keyword(word)) {
            let header = self.header()?;
            head = Some(self.span_from(first));
            Form::For(For { body: self.block()?, ..header })
        } else if self.sees("if") || self.sees("while") {
            let is_if = self.take().text == "if";
            self.expect("(")?;
            let condition = self.expression()?;
            self.expect(")")?;
            head = Some(self.span_from(first));
            let body = self.branch()?;
            match is_if {
                true => Form::If { condition, yes: body, no: if self.eat("else") { self.branch()? } else { vec![] } },
                false => Form::While { condition, body },
            }
        } else if self.sees_keyword("contains") {
            head = Some(self.take().span);
            Form::Contains(self.block()?)
        } else if self.sees_keyword("compute") {
            self.take();
            let arrays = self.names()?;
            head = Some(self.span_from(first));
            Form::Stages(Verb::Compute(if self.sees("{") { self.block()? } else { vec![] }), arrays)
        } else if self.sees_keyword("either") {
            head = Some(self.take().span);
            let mut branches = vec![self.block()?];
            while branches.len() < 2 || self.sees_keyword("or") {
                self.expect("or")?;
                branches.push(self.block()?);
            }
            Form::Either(branches)
        } else {
            self.simple_form()?
        };
        let span = Some(head.unwrap_or_else(|| self.span_from(first)));
        self.eat(";");
        Ok(Item { form, span })
    }

    fn simple_form(&mut self) -> Result<Form> {
        if self.eat("...") {
            Ok(Form::Open)
        } else if self.eat_lone("normalize") {
            Ok(Form::Rewriting(Rewriting::Normalize))
        } else if self.eat_lone("borders") {
            Ok(Form::Rewriting(Rewriting::Borders))
        } else if self.eat_lone("unswitch") {
            Ok(Form::Rewriting(Rewriting::Unswitch))
        } else if self.sees_keyword("planes") {
            self.take();
            Ok(Form::Rewriting(Rewriting::Planes(self.names()?)))
        } else if self.sees_keyword("stage") {
            self.take();
            let var = self.name("the name of an array")?;
            let along = if self.sees_keyword("along") && self.eat("along") { self.names()? } else { vec![] };
            let renames = self.sees_keyword("as") && self.eat("as");
            Ok(Form::Stage { var, along, copy: renames.then(|| self.name("a name for the copy")).transpose()? })
        } else if self.sees_keyword("store") {
            self.take();
            match &self.names()?[..] {
                [var] if self.eat("in") => {
                    Ok(Form::Store { var: var.clone(), array: self.name("the name of an array")? })
                }
                arrays => Ok(Form::Stages(Verb::Store, arrays.to_vec())),
            }
        } else if self.sees_keyword("inline") {
            self.take();
            Ok(Form::Stages(Verb::Inline, self.names()?))
        } else if self.sees_keyword("separate") {
            self.take();
            let array = self.name("the name of an array")?;
            self.expect("as")?;
            Ok(Form::Stages(Verb::Separate(self.name("a name for the column sums")?), vec![array]))
        } else {
            self.statement().map(Form::Statement)
        }
    }

    fn names(&mut self) -> Result<Vec<Name>> {
        let mut names = vec![self.name("the name of a variable")?];
        while self.eat(",") {
            names.push(self.name("the name of a variable")?);
        }
        Ok(names)
    }

    /// `i`; or `f.i` for a loop that comes from a call of `f`, and `f[2].i` from its second call.
    fn index(&mut self) -> Result<Name> {
        let mut index = self.name("an index or `_`")?.to_string();
        if self.eat("[") {
            index += &format!("[{}]", self.size()?);
            self.expect("]")?;
        }
        if index.ends_with(']') || self.sees(".") {
            self.expect(".")?;
            index += &format!(".{}", self.name("an index")?);
        }
        Ok(index.into())
    }

    fn header(&mut self) -> Result<For> {
        let first = self.position;
        let mut words = Words::default();
        while !self.eat("for") {
            let word = match &*self.peek(0).text {
                "parallel" => &mut words.parallel,
                "simd" => &mut words.simd,
                "unroll" => &mut words.unroll,
                "skew" => &mut words.skew,
                "split" => &mut words.split,
                "trapezoid" => &mut words.trapezoid,
                "prefetch" => &mut words.prefetch,
                _ => return Err(self.expected("`for`")),
            };
            if std::mem::replace(word, true) {
                return Err(self.expected("`for`"));
            }
            self.take();
        }
        if words.unroll && words.parallel {
            let error = Diagnostic::unusable("a loop cannot be both `parallel` and `unroll`");
            return Err(error.label(&self.span_from(first), "unrolling leaves no loop to share out"));
        }
        let index = self.index().map_err(|error| error.help("a loop is written `for i { ... }`"))?;
        let by = if self.eat("by") { self.by()? } else { By::Size(1) };
        Ok(For { index: (&*index != "_").then_some(index), by, words, body: vec![] })
    }

    fn by(&mut self) -> Result<By> {
        if self.eat("?") {
            return Ok(By::Any);
        }
        if !self.eat("{") {
            // Unlike a loop without `by`, `by 1` may have the loop over its one iteration inside.
            return self.size().map(|size| if size == 1 { By::OneOf(vec![1]) } else { By::Size(size) });
        }
        let mut sizes = vec![self.size()?];
        while self.eat(",") && !self.sees("}") {
            let size = self.size()?;
            if !sizes.contains(&size) {
                sizes.push(size);
            }
        }
        self.expect("}")?;
        Ok(By::OneOf(sizes))
    }

    fn size(&mut self) -> Result<u64> {
        let size = self.peek(0).text.parse().ok().filter(|size| (1..=MAX_SIZE).contains(size));
        let size = size.ok_or_else(|| self.expected(&format!("a size from 1 to {MAX_SIZE}")))?;
        self.take();
        Ok(size)
    }
}

fn never_closed(opening: &Token) -> Diagnostic {
    Diagnostic::unusable(format!("this `{}` is never closed", opening.text)).label(&opening.span, "opened here")
}

/// Each `by` must be able to divide the nearest enclosing one over the same index.
fn check_sizes<'a>(items: &'a [Item], enclosing: &mut Vec<&'a Item>) -> Result<()> {
    let sizes = |item: &Item| match item.as_for().map(|header| &header.by) {
        Some(By::Size(size)) => Some(vec![*size]),
        Some(By::OneOf(sizes)) => Some(sizes.clone()),
        _ => None,
    };
    let index = |item: &Item| item.as_for().and_then(|header| header.index.clone());
    for item in items {
        if let Some(name) = index(item)
            && let Some(outer) = enclosing.iter().rfind(|outer| index(outer).as_ref() == Some(&name))
            && let (Some(outer_sizes), Some(inner_sizes)) = (sizes(outer), sizes(item))
            && outer_sizes != [1]
            && !outer_sizes.iter().any(|outer| inner_sizes.iter().any(|inner| outer % inner == 0))
        {
            let error = Diagnostic::unusable(format!("this size does not divide the enclosing `by` over `{name}`"));
            let labels = [(item, "this loop covers one step of the other"), (outer, "the enclosing loop")];
            let spans = labels.into_iter().filter_map(|(item, text)| Some((item.span.as_ref()?, text)));
            return Err(spans.fold(error, |error, (span, text)| error.label(span, text)));
        }
        enclosing.push(item);
        item.blocks().into_iter().try_for_each(|block| check_sizes(block, enclosing))?;
        enclosing.pop();
    }
    Ok(())
}
