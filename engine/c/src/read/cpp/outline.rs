//! Cuts C++ into the items of its namespaces, and finds the names that an item declares without parsing it.

use crate::read::{
    lex::Class,
    stream::{Stream, nesting},
    syntax::{Item, ignored_end},
};
use optitrust_ast::Name;
use std::ops::Range;

/// The namespaces and `extern "C"` blocks round an item.
#[derive(Clone, Default)]
pub struct Home {
    /// As `a::b::`, without those that are inline or have no name.
    pub namespace: Name,
    /// One of them has no name, so other files cannot see the item.
    pub is_private: bool,
    /// The first token of the outermost block.
    pub opening: Option<usize>,
}

pub fn items(stream: &Stream) -> Vec<Item> {
    let (mut items, mut homes, mut at) = (vec![], vec![Home::default()], 0);
    while at < stream.tokens.len() {
        let home = homes.last().cloned().unwrap_or_default();
        if stream.is(at, "}") {
            homes.truncate((homes.len() - 1).max(1));
            at += 1;
        } else if let Some((inner, brace)) = opened_block(stream, at, &home) {
            homes.push(inner);
            at = brace + 1;
        } else {
            let (end, body) = end_of_item(stream, at);
            items.push(Item { tokens: at..end, body, home });
            at = end;
        }
    }
    items
}

/// The home inside the block that starts at this token, and its opening brace.
fn opened_block(stream: &Stream, start: usize, outer: &Home) -> Option<(Home, usize)> {
    let mut home = Home { opening: outer.opening.or(Some(start)), ..outer.clone() };
    if stream.is(start, "extern") && stream.is(start + 2, "{") && stream.tokens[start + 1].class == Class::String {
        return Some((home, start + 2));
    }
    let is_inline = stream.is(start, "inline");
    let (mut at, mut name) = (start + usize::from(is_inline) + 1, None);
    stream.is(at - 1, "namespace").then_some(())?;
    while !stream.tokens.get(at)?.is("{") {
        at = match ignored_end(stream, at) {
            Some(end) => end,
            None if stream.is_any(at, &["=", ";"]) => return None,
            None => {
                name = name.or(Some(stream.tokens[at].in_full()));
                at + 1
            }
        };
    }
    home.is_private |= name.is_none();
    if let Some(name) = name.filter(|_| !is_inline) {
        home.namespace = format!("{}{name}::", home.namespace).into();
    }
    Some((home, at))
}

/// Also gives the brace that opens a function's body.
fn end_of_item(stream: &Stream, start: usize) -> (usize, Option<usize>) {
    let (mut at, mut has_parameters, mut has_initialiser) = (start, false, false);
    // In these an `=` need not start an initialiser.
    let mut is_special = false;
    while let Some(token) = stream.tokens.get(at) {
        let leaves_library = stream.origins[start].file.is_none() && stream.origins[at].file.is_some();
        if at > start && (token.is("}") || leaves_library) {
            break;
        }
        let ignored = ignored_end(stream, at);
        let end = ignored.unwrap_or_else(|| if nesting(token) > 0 { stream.closing(at) + 1 } else { at + 1 });
        // A constructor's members may have braces of their own.
        let is_last = !stream.is_any(end, &[",", "{", ">", ">>"]);
        match &*token.text {
            ";" => return (end, None),
            "{" if is_last && (at == start || has_parameters && !has_initialiser) => return (end, Some(at)),
            "(" => has_parameters |= !stream.is_any(at.wrapping_sub(1), &["decltype", "__typeof__"]),
            "=" => has_initialiser |= !is_special,
            "template" | "operator" => is_special = true,
            _ => {}
        }
        at = end;
    }
    (at, None)
}

/// The `>` that closes the `<` at `open`, if there is one before the statement ends.
pub fn closing_angle(stream: &Stream, open: usize) -> Option<usize> {
    let (mut at, mut depth) = (open, 0);
    loop {
        let token = stream.tokens.get(at).filter(|token| !token.is(";") && !token.is("{") && nesting(token) >= 0)?;
        match &*token.text {
            "<" => depth += 1,
            ">" => depth -= 1,
            ">>" => depth -= 2,
            _ => {}
        }
        if depth <= 0 {
            return Some(at);
        }
        at = if nesting(token) > 0 { stream.closing(at) + 1 } else { at + 1 };
    }
}

/// The tokens of the names that an item declares, qualified or not. Where it cannot tell, it gives too many.
pub fn declarators(stream: &Stream, tokens: &Range<usize>) -> Vec<usize> {
    let is_name = |at: &usize| stream.tokens[*at].is_name();
    let (mut names, mut at) = (vec![], tokens.start);
    // What ends the initialiser, the parameters or the list of bases that is being passed over.
    let mut skips_to = None::<&str>;
    while at < tokens.end && !stream.is(at, "operator") {
        let (token, previous) = (&stream.tokens[at], at.wrapping_sub(1));
        let ignored = ignored_end(stream, at);
        let mut end = ignored.unwrap_or_else(|| if nesting(token) > 0 { stream.closing(at) + 1 } else { at + 1 });
        let is_pointer = |open: usize| {
            stream.is(open, "(")
                && stream.is_any(open + 1, &["*", "&"])
                && stream.is_any(stream.closing(open) + 1, &["(", "["])
        };
        skips_to.take_if(|stop| token.is(stop));
        match &*token.text {
            _ if ignored.is_some() => {}
            "<" if skips_to.is_none() || stream.tokens[previous].qualifier.is_some() => {
                end = closing_angle(stream, at).map_or(end, |close| close + 1)
            }
            _ if skips_to.is_some() => {}
            "(" if is_pointer(at) => names.extend((at..end).find(is_name)),
            "(" if names.last() == Some(&previous) => skips_to = Some(","),
            "=" => skips_to = Some(","),
            ":" => skips_to = Some("{"),
            "[" if stream.is_any(previous, &["auto", "&"]) => names.extend((at..end).filter(is_name)),
            "{" if (tokens.start..at).any(|word| is_unscoped_enumeration(stream, word)) => {
                names.extend((at..end).filter(|at| is_name(at) && stream.is_any(at - 1, &["{", ","])))
            }
            _ if is_name(&at) && !token.is("final") && !is_pointer(end) => {
                let ends_name = stream.is_any(end, &["(", "[", "{", "=", ";", ",", ":", "final"]);
                names.extend((ends_name || ignored_end(stream, end.min(tokens.end - 1)).is_some()).then_some(at));
            }
            _ => {}
        }
        at = end;
    }
    names
}

/// Those of the [`declarators`] that are new to their namespace.
pub fn declared_names(stream: &Stream, tokens: &Range<usize>) -> Vec<usize> {
    let names = declarators(stream, tokens).into_iter();
    names.filter(|at| stream.tokens[*at].qualifier.is_none() && !stream.is(at.wrapping_sub(1), "namespace")).collect()
}

fn is_unscoped_enumeration(stream: &Stream, at: usize) -> bool {
    stream.is(at, "enum") && !stream.is_any(at + 1, &["class", "struct"])
}
