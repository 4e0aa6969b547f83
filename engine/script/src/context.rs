//! One run of a script: its files, its session, and the way from Starlark's errors to located diagnostics.

use crate::{Host, Outcome, Settings, builtins, covers, limits, values};
use optitrust_ast::{Diagnostic, Result, Severity, SourceFile, Span};
use optitrust_steps::{Call, Session, StepRecord, Value};
use starlark::{
    ErrorKind, PrintHandler,
    any::ProvidesStaticType,
    codemap::FileSpan,
    environment::{FrozenModule, Module},
    eval::{CallStack, Evaluator, FileLoader},
    syntax::{AstModule, Dialect, ast::StmtP},
};
use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

const DIALECT: Dialect = Dialect {
    enable_top_level_stmt: true,
    enable_f_strings: true,
    enable_keyword_only_arguments: true,
    ..Dialect::Standard
};
const MOST_CALLERS_SHOWN: usize = 3;

#[derive(ProvidesStaticType)]
pub struct Context<'a> {
    session: Option<RefCell<&'a mut Session>>,
    pub settings: &'a Settings,
    pub host: Option<&'a dyn Host>,
    pub watchdog: limits::Watchdog,
    pub declared_parameters: RefCell<BTreeSet<String>>,
    files: RefCell<Vec<Arc<SourceFile>>>,
    /// The files being evaluated, outermost first, with their real paths.
    loading: RefCell<Vec<(String, PathBuf)>>,
    loaded: RefCell<Vec<(PathBuf, FrozenModule)>>,
    /// Where the top-level statement on `until_line` ends, unless it is a function, which may be called again.
    stop_offset: Cell<Option<usize>>,
    has_reached_line: Cell<bool>,
    stops_at_big_step: Cell<bool>,
    has_stopped: Cell<bool>,
    steps_run: Cell<usize>,
    steps_reused: Cell<usize>,
}

impl<'a> Context<'a> {
    pub fn new(session: Option<&'a mut Session>, settings: &'a Settings, host: Option<&'a dyn Host>) -> Self {
        Self {
            session: session.map(RefCell::new),
            settings,
            host,
            watchdog: limits::Watchdog::start(host.and_then(Host::abandon)),
            declared_parameters: RefCell::default(),
            files: RefCell::default(),
            loading: RefCell::default(),
            loaded: RefCell::default(),
            stop_offset: Cell::default(),
            has_reached_line: Cell::default(),
            stops_at_big_step: Cell::default(),
            has_stopped: Cell::default(),
            steps_run: Cell::default(),
            steps_reused: Cell::default(),
        }
    }

    pub fn of<'e>(eval: &Evaluator<'_, 'e, 'a>) -> &'e Self {
        eval.extra.and_then(|extra| extra.downcast_ref()).expect("every evaluator is given its context")
    }

    pub fn run(self, script: &SourceFile) -> Outcome {
        let result = match Module::with_temp_heap(|module| self.evaluate_in(&module, script).map(drop)) {
            Err(_) if self.has_stopped.get() => Ok(()),
            result => result.and_then(|()| self.check_parameters()),
        };
        let (steps_run, steps_reused) = (self.steps_run.get(), self.steps_reused.get());
        Outcome { result, files: self.files.take(), steps_run, steps_reused }
    }

    /// The value of the file's last expression.
    pub fn evaluate(&self, file: &SourceFile) -> Result<Value> {
        Module::with_temp_heap(|module| values::to_value(self.evaluate_in(&module, file)?))
    }

    /// Lends the session. The watchdog sleeps meanwhile, since steps have limits of their own.
    pub fn with_session<T>(&self, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        let session = self.session.as_ref().ok_or_else(|| Diagnostic::unusable("only a script can do this"))?;
        self.watchdog.excused(|| work(&mut session.borrow_mut()))
    }

    /// Runs something that makes a record, and tells the record where the script asked for it.
    pub fn located<T>(&self, eval: &Evaluator, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        let spans = self.spans(&eval.call_stack());
        let is_past =
            |end| spans.last().is_some_and(|outermost| self.is_in_script(outermost) && outermost.start >= end);
        if self.has_reached_line.get() && self.stop_offset.get().is_some_and(is_past) {
            return self.stop();
        }
        if let (Some(line), Some(script)) = (self.settings.until_line, self.files.borrow().first()) {
            self.has_reached_line.update(|has| has || spans.iter().any(|span| covers(span, script, line)));
        }
        self.with_session(|session| {
            session.locate_next(spans);
            work(session)
        })
    }

    /// A big step lasts until the next one, so the run goes on that far if this is the line to reach.
    pub fn big_step(&self, eval: &Evaluator, title: &str) -> Result<()> {
        if self.stops_at_big_step.get() {
            return self.stop();
        }
        let had_reached_line = self.has_reached_line.get();
        self.located(eval, |session| session.big_step(title))?;
        if !had_reached_line && self.has_reached_line.get() {
            self.stop_offset.set(None);
            self.stops_at_big_step.set(eval.call_stack().frames.len() == 1);
        }
        Ok(())
    }

    /// Unwinds the interpreter with an error that `run` then drops.
    fn stop<T>(&self) -> Result<T> {
        self.has_stopped.set(true);
        Err(Diagnostic::unusable("the script was stopped"))
    }

    /// Runs a step with `run`, unless an earlier run of the script has its outcome.
    pub fn step(&self, eval: &Evaluator, call: Call, run: impl FnOnce(&mut Session, Call) -> Result<()>) -> Result<()> {
        self.located(eval, |session| {
            let mut earlier = self.settings.earlier.iter().flat_map(StepRecord::outermost_steps);
            if earlier.any(|record| session.repeat(&call, record)) {
                self.steps_reused.update(|count| count + 1);
                return Ok(());
            }
            self.steps_run.update(|count| count + 1);
            run(session, call)
        })
    }

    pub fn span(&self, place: &FileSpan) -> Option<Span> {
        let files = self.files.borrow();
        let file = files.iter().find(|file| file.name == place.filename())?;
        Some(span_in(file, place.span))
    }

    /// Innermost first.
    fn spans(&self, stack: &CallStack) -> Vec<Span> {
        stack.frames.iter().rev().filter_map(|frame| self.span(frame.location.as_ref()?)).collect()
    }

    fn is_in_script(&self, span: &Span) -> bool {
        self.files.borrow().first().is_some_and(|script| Arc::ptr_eq(script, &span.file))
    }

    fn evaluate_in<'v>(&self, module: &Module<'v>, source: &SourceFile) -> Result<starlark::values::Value<'v>> {
        let text = String::from_utf8_lossy(&source.bytes).trim_start_matches('\u{feff}').to_owned();
        let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
        let file = SourceFile::new(&source.name, text.as_str());
        self.files.borrow_mut().push(file.clone());
        limits::check_text(&file, &text, &DIALECT)?;
        let mut ast = AstModule::parse(&file.name, crate::keywords::hidden(&text, &DIALECT), &DIALECT)
            .map_err(|error| self.diagnostic(error))?;
        if self.loading.borrow().is_empty() {
            self.stop_offset.set(self.settings.until_line.and_then(|line| end_of_statement(&ast, &file, line)));
        }
        let mut eval = Evaluator::new(module);
        eval.extra = Some(self);
        eval.set_loader(self);
        eval.set_print_handler(self);
        limits::impose(&mut ast, &mut eval);

        self.loading.borrow_mut().push((file.name.clone(), real_path(Path::new(&file.name))));
        let value = eval.eval_module(ast, builtins::globals());
        self.loading.borrow_mut().pop();
        value.map_err(|error| self.diagnostic(error))
    }

    fn diagnostic(&self, error: starlark::Error) -> Diagnostic {
        let mut places: Vec<Span> = error.span().and_then(|place| self.span(place)).into_iter().collect();
        places.extend(self.spans(error.call_stack()));
        places.dedup();
        let message = error.without_diagnostic().to_string();
        let mut diagnostic = match (own_diagnostic(&error), error.kind()) {
            (Some(own), _) => own.clone(),
            (_, ErrorKind::Fail(_) | ErrorKind::StackOverflow(_)) => Diagnostic::refused(message),
            _ => limits::explain(&message).unwrap_or_else(|| Diagnostic::unusable(message)),
        };
        // The parser quotes a stray character as it is, and these cannot be seen.
        let stray = places.first().and_then(|place| place.text().chars().next());
        if let (ErrorKind::Parser(_), Some(letter)) = (error.kind(), stray)
            && letter != '\n'
            && !places[0].bytes().starts_with(b"\r\n")
            && (letter.is_control() || !letter.is_ascii())
        {
            diagnostic = diagnostic.help(match letter {
                '\r' => "end lines with LF or CRLF, not with CR alone".to_owned(),
                _ => format!(
                    "the character here is U+{:04X}; outside strings and comments, use plain ASCII and spaces",
                    u32::from(letter)
                ),
            });
        }
        if places.is_empty() {
            places.extend(self.watchdog.last_statement());
        }
        let holds = |outer: &Span, inner: &Span| {
            Arc::ptr_eq(&outer.file, &inner.file) && (outer.start..outer.end).contains(&inner.start)
        };
        places.retain(|place| !diagnostic.labels.iter().any(|label| holds(place, &label.span)));
        // An error inside a loaded file or a sketch has its own place, which stays first.
        let is_located = diagnostic.labels.first().is_some_and(|label| self.is_script_text(&label.span));
        for (depth, place) in places.iter().enumerate().take(1 + MOST_CALLERS_SHOWN).rev() {
            let text = if depth > 0 { "called from here" } else { "" };
            let shown = if place.bytes().iter().filter(|byte| **byte == b'\n').count() > 3 {
                place.first_line()
            } else {
                place.clone()
            };
            diagnostic =
                if is_located { diagnostic.label(&shown, text) } else { diagnostic.requested_at(&shown, text) };
        }
        diagnostic
    }

    fn is_script_text(&self, span: &Span) -> bool {
        self.files.borrow().iter().any(|file| Arc::ptr_eq(file, &span.file))
    }

    fn check_parameters(&self) -> Result<()> {
        let declared = self.declared_parameters.borrow();
        let Some((name, _)) = self.settings.parameters.iter().find(|(name, _)| !declared.contains(name)) else {
            return Ok(());
        };
        let error = Diagnostic::unusable(format!("--set {name}: the script has no parameter `{name}`"));
        Err(match declared.iter().map(String::as_str).collect::<Vec<_>>().join(", ") {
            names if names.is_empty() => {
                error.help(format!("declare it with `param({}, DEFAULT)`", Value::from(name.as_str())))
            }
            names => error.help(format!("its parameters are: {names}")),
        })
    }

    fn load_module(&self, name: &str) -> Result<FrozenModule> {
        let host = self.host.ok_or_else(|| Diagnostic::unusable("only a script can load files"))?;
        let loading = self.loading.borrow().clone();
        let folder = loading.last().and_then(|(name, _)| Path::new(name).parent()).unwrap_or(Path::new(""));
        let path = folder.join(name);
        let real = real_path(&path);
        if let Some(first) = loading.iter().position(|(_, other)| *other == real) {
            let cycle: Vec<&str> =
                loading[first..].iter().chain([&loading[first]]).map(|(name, _)| name.as_str()).collect();
            return Err(Diagnostic::unusable(format!("the files load each other: {}", cycle.join(" loads "))));
        }
        if let Some((_, module)) = self.loaded.borrow().iter().find(|(other, _)| *other == real) {
            return Ok(module.clone());
        }
        limits::check_files(self.files.borrow().len())?;
        let file = host.read(&path)?;
        let module = Module::with_temp_heap(|module| {
            self.evaluate_in(&module, &file)?;
            module.freeze().map_err(|error| self.diagnostic(error.into()))
        })?;
        self.loaded.borrow_mut().push((real, module.clone()));
        Ok(module)
    }
}

impl FileLoader for Context<'_> {
    fn load(&self, path: &str) -> starlark::Result<FrozenModule> {
        self.load_module(path).map_err(starlark::Error::new_native)
    }
}

impl PrintHandler for Context<'_> {
    fn println(&self, text: &str) -> starlark::Result<()> {
        self.host.inspect(|host| host.print(text));
        Ok(())
    }
}

/// The diagnostic that one of our own functions failed with.
fn own_diagnostic(error: &starlark::Error) -> Option<&Diagnostic> {
    let (ErrorKind::Native(cause) | ErrorKind::Other(cause)) = error.kind() else { return None };
    cause.downcast_ref()
}

/// Whether a step was refused, or the script called `fail`.
pub fn is_refusal(error: &starlark::Error) -> bool {
    matches!(error.kind(), ErrorKind::Fail(_))
        || own_diagnostic(error).is_some_and(|own| own.severity == Severity::Refused)
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn span_in(file: &Arc<SourceFile>, span: starlark::codemap::Span) -> Span {
    let offset = |position: starlark::codemap::Pos| (position.get() as usize).min(file.bytes.len());
    Span::new(file, offset(span.begin())..offset(span.end()))
}

fn end_of_statement(ast: &AstModule, file: &Arc<SourceFile>, line: usize) -> Option<usize> {
    let statements = starlark_syntax::syntax::top_level_stmts::top_level_stmts(ast.statement());
    let statement = statements.into_iter().rfind(|statement| span_in(file, statement.span).line() <= line)?;
    (!matches!(statement.node, StmtP::Def(_))).then(|| span_in(file, statement.span).end)
}
