//! Keeps a script from overflowing the stack, running for ever or filling the memory.

use crate::context::Context;
use optitrust_ast::{Diagnostic, Result, SourceFile, Span};
use starlark::{
    codemap::{CodeMap, FileSpanRef},
    eval::{BeforeStmtFunc, BeforeStmtFuncDyn, Evaluator},
    syntax::{AstModule, Dialect},
};
use starlark_syntax::lexer::{Lexer, Token};
use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

const MOST_BYTES: usize = 1 << 20;
const MOST_FILES: usize = 200;
const DEEPEST_NESTING: usize = 2000;
const DEEPEST_CALLS: usize = 200;
/// A tick is a call or an iteration.
const MOST_TICKS: u64 = 1_000_000;
const MOST_HEAP_BYTES: usize = 128 << 20;
/// In one `range`, or one string or list made with `*`.
pub const MOST_ITEMS: i64 = 1_000_000;
/// What `*` is rewritten to call.
pub const CHECKED_PRODUCT: &str = "_multiply";

const PATROL: Duration = Duration::from_millis(10);
const MOST_PATROLS: u32 = 1000;
const MOST_RESIDENT_KILOBYTES: u64 = 400 << 10;

/// Bounds the depth of the syntax tree before the parser recurses over it.
pub fn check_text(file: &Arc<SourceFile>, text: &str, dialect: &Dialect) -> Result<()> {
    if text.len() > MOST_BYTES {
        return Err(Diagnostic::refused(format!("{} is larger than the limit of 1 MB for a script", file.name)));
    }
    // Any token may add a level to the tree. A comma or a line's end takes back those of its own bracket or block, but
    // for the chains that run across them.
    let (mut depth, mut floors, mut chained) = (0, vec![], 0);
    for (start, token, end) in
        Lexer::new(text, dialect, CodeMap::new(file.name.clone(), text.to_owned())).map_while(|token| token.ok())
    {
        depth += 1;
        match token {
            Token::OpeningRound | Token::OpeningSquare | Token::OpeningCurly | Token::Indent => floors.push(depth),
            Token::ClosingRound | Token::ClosingSquare | Token::ClosingCurly => depth = floors.pop().unwrap_or(0),
            Token::Dedent => depth = floors.pop().unwrap_or(1) - 1,
            Token::Comma | Token::Newline => depth = floors.last().copied().unwrap_or(0),
            Token::Comment(_) => depth -= 1,
            Token::Elif | Token::Lambda => chained += 1,
            _ => {}
        }
        if depth + chained / 4 > DEEPEST_NESTING {
            return Err(Diagnostic::refused(format!("the script is nested more than {DEEPEST_NESTING} deep"))
                .label(&Span::new(file, start..end), "the limit is reached here"));
        }
    }
    Ok(())
}

pub fn check_files(count: usize) -> Result<()> {
    if count < MOST_FILES {
        Ok(())
    } else {
        Err(Diagnostic::refused(format!("the limit of {MOST_FILES} loaded files is reached")))
    }
}

pub fn check_items(count: i64) -> Result<()> {
    if count <= MOST_ITEMS {
        Ok(())
    } else {
        Err(Diagnostic::refused(format!("{count} items are more than the limit of {MOST_ITEMS}")))
    }
}

pub fn impose(ast: &mut AstModule, eval: &mut Evaluator) {
    ast.replace_binary_operators(&[("*".to_owned(), CHECKED_PRODUCT.to_owned())].into());
    eval.set_max_callstack_size(DEEPEST_CALLS)
        .and_then(|()| eval.set_max_tick_count(MOST_TICKS))
        .and_then(|()| eval.set_max_heap_size(MOST_HEAP_BYTES))
        .expect("the evaluator is new");
    eval.before_stmt_for_dap(BeforeStmtFunc::from_dyn(Box::new(BeforeStatement)));
}

/// Our words for the interpreter's own limits, whose error type is private.
pub fn explain(message: &str) -> Option<Diagnostic> {
    let limit = match message.to_lowercase() {
        text if text.contains("limit") && text.contains("tick") => format!("{MOST_TICKS} calls and iterations"),
        text if text.contains("limit") && text.contains("heap") => format!("{} MB of values", MOST_HEAP_BYTES >> 20),
        _ => return None,
    };
    Some(Diagnostic::refused(format!("the script exceeds the limit of {limit}")))
}

struct BeforeStatement;

impl<'e> BeforeStmtFuncDyn<'e> for BeforeStatement {
    fn call<'v>(
        &mut self,
        place: FileSpanRef,
        _continued: bool,
        eval: &mut Evaluator<'v, '_, 'e>,
    ) -> starlark::Result<()> {
        // The interpreter looks only every thousand ticks, and a list can double on each.
        if eval.heap().allocated_bytes() > MOST_HEAP_BYTES {
            return Err(starlark::Error::new_other(anyhow::anyhow!("heap limit")));
        }
        let context = Context::of(eval);
        context.watchdog.state().statement = context.span(&place.to_file_span());
        Ok(())
    }
}

/// Watches for what the limits above cannot see: one built-in operation, such as `str` of a list that shares its parts.
pub struct Watchdog(Arc<Mutex<Watched>>);

#[derive(Default)]
struct Watched {
    statement: Option<Span>,
    is_excused: bool,
    /// Since the last excused work.
    patrols: u32,
    resident_at_first: Option<u64>,
}

impl Watchdog {
    pub fn start(abandon: Option<fn(Diagnostic) -> !>) -> Self {
        let watchdog = Self(Arc::default());
        let watched = Arc::downgrade(&watchdog.0);
        if let Some(abandon) = abandon {
            thread::spawn(move || {
                while let Some(watchdog) = watched.upgrade().map(Self) {
                    if let Err(error) = watchdog.state().patrol() {
                        abandon(error);
                    }
                    drop(watchdog);
                    thread::sleep(PATROL);
                }
            });
        }
        watchdog
    }

    pub fn excused<T>(&self, work: impl FnOnce() -> T) -> T {
        self.state().is_excused = true;
        let result = work();
        let mut state = self.state();
        *state = Watched { statement: state.statement.take(), ..Watched::default() };
        result
    }

    pub fn last_statement(&self) -> Option<Span> {
        self.state().statement.as_ref().map(Span::first_line)
    }

    fn state(&self) -> MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watched {
    fn patrol(&mut self) -> Result<()> {
        let Some(statement) = self.statement.as_ref().filter(|_| !self.is_excused) else { return Ok(()) };
        self.patrols += 1;
        let resident = resident_kilobytes().unwrap_or_default();
        let limit =
            if resident.saturating_sub(*self.resident_at_first.get_or_insert(resident)) > MOST_RESIDENT_KILOBYTES {
                format!("{} MB", MOST_RESIDENT_KILOBYTES >> 10)
            } else if self.patrols > MOST_PATROLS {
                format!("{} s", (PATROL * MOST_PATROLS).as_secs())
            } else {
                return Ok(());
            };
        Err(Diagnostic::refused(format!("the script exceeds the limit of {limit} between two steps"))
            .label(&statement.first_line(), ""))
    }
}

fn resident_kilobytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
}
