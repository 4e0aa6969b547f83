//! The papers have a step `Align.def`, and to Starlark `def` is a keyword even after a dot.

use starlark::{codemap::CodeMap, syntax::Dialect};
use starlark_syntax::lexer::{Lexer, Token};

/// It has the same length, so that places in the script stay as they are.
const STAND_IN: &str = "Def";

/// The script with a name for each `def` that follows a dot.
pub fn hidden(text: &str, dialect: &Dialect) -> String {
    let tokens = Lexer::new(text, dialect, CodeMap::new(String::new(), text.to_owned())).map_while(Result::ok);
    let (mut new, mut follows_dot) = (text.to_owned(), false);
    for (start, token, end) in tokens {
        if follows_dot && token == Token::Def {
            new.replace_range(start..end, STAND_IN);
        }
        follows_dot = token == Token::Dot;
    }
    new
}

/// The attribute as the script spells it.
pub fn restored(attribute: &str) -> &str {
    if attribute == STAND_IN { "def" } else { attribute }
}
