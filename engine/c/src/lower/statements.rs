//! Statements.

use super::Lowerer;
use lang_c::{ast::*, span::Node};
use optitrust_ast::{Form, Kind, Term, Type};
use std::ops::Range;

impl Lowerer<'_> {
    /// The item's tokens, from its attributes but after any labels that nothing jumps to.
    pub(super) fn item_tokens(&self, item: &Node<BlockItem>) -> Range<usize> {
        match &item.node {
            BlockItem::Statement(statement) => self.statement_tokens(statement),
            _ => self.offsets.with_attributes(item.span).start..self.tokens(item).end,
        }
    }

    pub(super) fn statement_tokens(&self, node: &Node<Statement>) -> Range<usize> {
        match self.idle_label(node) {
            Some((_, labelled)) => self.statement_tokens(labelled),
            None => self.offsets.with_attributes(node.span).start..self.tokens(node).end,
        }
    }

    /// The token of a label that nothing jumps to, and its statement.
    fn idle_label<'n>(&self, node: &'n Node<Statement>) -> Option<(usize, &'n Node<Statement>)> {
        let Statement::Labeled(labelled) = &node.node else { return None };
        let is_idle = matches!(labelled.node.label.node, Label::Identifier(_))
            && !self.targets.contains(&self.first_token(node).text);
        is_idle.then(|| (self.tokens(node).start, &*labelled.node.statement))
    }

    pub(super) fn block_item(&mut self, item: &Node<BlockItem>) -> Vec<Term> {
        let tokens = self.item_tokens(item);
        match &item.node {
            BlockItem::Declaration(declaration) => self.declaration(&declaration.node, &tokens),
            BlockItem::StaticAssert(_) => {
                vec![self.placed(self.inert("a static assertion", &tokens, Type::void()), &tokens)]
            }
            BlockItem::Statement(statement) => self.statement(statement).into_iter().collect(),
        }
    }

    /// `None` for an empty statement.
    pub(super) fn statement(&mut self, node: &Node<Statement>) -> Option<Term> {
        if let Some((token, labelled)) = self.idle_label(node) {
            self.layout.labels.extend(self.span(&(token..token + 2)).map(|span| ((&span).into(), ())));
            let name = self.stream.tokens[token].text.clone();
            let term =
                self.statement(labelled).unwrap_or_else(|| self.placed(Term::seq(vec![]), &self.tokens(labelled)));
            return Some(term.with_notes(|notes| notes.marks.insert(0, name)));
        }
        let tokens = self.statement_tokens(node);
        self.governed(&tokens, |this| this.bare_statement(node, tokens.clone()))
    }

    fn bare_statement(&mut self, node: &Node<Statement>, tokens: Range<usize>) -> Option<Term> {
        let term = match &node.node {
            _ if let Some(jump) = self.literal_jump(node) => jump,
            Statement::Expression(expression) => return expression.as_ref().map(|expression| self.value(expression)),
            Statement::Compound(items) => return Some(self.scoped(|this| this.braced(items, &this.tokens(node)))),
            Statement::If(branch) => self.branch(&branch.node, &tokens),
            Statement::For(header) => self.scoped(|this| this.for_loop(&header.node, &tokens)),
            Statement::While(header) => self.while_loop(&header.node, &tokens),
            Statement::DoWhile(header) => self.do_loop(&header.node),
            Statement::Break => Term::statement(Kind::Break),
            Statement::Continue => Term::statement(Kind::Continue),
            Statement::Return(value) => Term::statement(Kind::Return(value.as_ref().map(|value| self.returned(value)))),
            Statement::Labeled(_) => self.opaque_as(Form::Labelled, "a label", &tokens, Type::void()),
            Statement::Switch(switch) => {
                self.switch(&switch.node).unwrap_or_else(|| self.opaque("a `switch`", &tokens, Type::void()))
            }
            Statement::Goto(_) => self.opaque("a `goto`", &tokens, Type::void()),
            Statement::Asm(_) => self.opaque("inline assembly", &tokens, Type::void()),
        };
        Some(self.placed(term, &tokens))
    }

    fn returned(&mut self, node: &Node<Expression>) -> Term {
        match self.cpp.result.clone() {
            Some(ty) if ty.qualifiers.reference => self.referent(node, &ty).unwrap_or_else(|value| {
                self.refuse(self.tokens(node).start, "it returns a reference to the result of an operator");
                value
            }),
            Some(ty) => self.value_for(node, &ty),
            None => self.value(node),
        }
    }

    fn branch(&mut self, node: &IfStatement, tokens: &Range<usize>) -> Term {
        let condition = self.value(&node.condition);
        let yes = self.body(&node.then_statement);
        let no = node.else_statement.as_ref().map_or_else(|| Term::seq(vec![]), |no| self.body(no));
        self.headed(Term::statement(Kind::If(condition, yes, no)), tokens, &node.then_statement)
    }

    /// Records the bytes of the statement up to its body.
    pub(super) fn headed(&mut self, term: Term, tokens: &Range<usize>, body: &Node<Statement>) -> Term {
        let mut heading = tokens.start..self.offsets.with_attributes(body.span).start;
        if term.as_function().is_some() && self.is_cpp() {
            // With its `noexcept`.
            heading.end = self.tokens(body).start;
        }
        // A function's heading stays where it is, so it may hold the `#endif` that follows an attribute.
        let in_place =
            || self.stream.locate(&heading).filter(|(_, is_exact)| *is_exact && term.as_function().is_some());
        if let Some((heading, whole)) = self.exact_span(&heading).or_else(|| Some(in_place()?.0)).zip(self.span(tokens))
        {
            let bound = term.as_loop().and_then(|header| header.stop.span()).filter(|bound| **bound != heading);
            for span in [&whole].into_iter().chain(bound) {
                self.layout.headings.entry(span.into()).or_insert((term.clone(), heading.clone()));
            }
        }
        term
    }
}
