//! What the pragmas of a statement say. Only this file knows how they are spelled.

use super::{Compiled, Compiler};
use optitrust_ast::{BinOp, Construct, Form, Kind, Term, Var, words};

#[derive(Clone, PartialEq)]
pub(super) enum Work {
    Loop,
    Sections,
    Single,
    Master,
    /// With its name. All atomic statements are one such section.
    Critical(String),
    Barrier,
}

pub(super) struct Reduction {
    pub op: BinOp,
    pub var: Var,
    /// The first element and the number of them.
    pub section: Option<(Term, Term)>,
}

#[derive(Default)]
pub(super) struct Directive {
    pub is_parallel: bool,
    pub work: Option<Work>,
    pub is_simd: bool,
    /// It is `ivdep` or its like, which speaks of memory alone.
    pub is_hint: bool,
    /// It begins the next of the `sections`.
    pub is_section: bool,
    pub private: Vec<Var>,
    pub first_private: Vec<Var>,
    pub last_private: Vec<Var>,
    pub linear: Vec<Var>,
    pub reductions: Vec<Reduction>,
    pub collapse: usize,
    pub is_dynamic: bool,
    pub chunk: Option<Term>,
    pub condition: Option<Term>,
    pub threads: Option<Term>,
    pub safe_length: Option<Term>,
    pub does_not_wait: bool,
}

/// The words that name a directive, and that its clauses leave out.
const CONSTRUCTS: [&str; 9] =
    ["parallel", "for", "simd", "single", "sections", "section", "master", "masked", "atomic"];

/// The directive that is the whole statement, as a barrier is.
pub(super) fn standalone(term: &Term) -> Option<&str> {
    let Kind::Opaque(opaque) = term.kind() else { return None };
    opaque.text.strip_prefix("#pragma ").filter(|_| opaque.form == Form::Directive)
}

impl Compiler<'_> {
    /// Those that the build obeys, the outermost first.
    pub(super) fn directives(&self, term: &Term) -> Compiled<Vec<Directive>> {
        let (alone, dialect) = (standalone(term).map(optitrust_ast::Directive::plain), self.unit.dialect());
        let mut directives = vec![];
        for parsed in term.directives().iter().chain(&alone) {
            if parsed.text.starts_with("acc") {
                return Err("OpenACC".into());
            }
            if !parsed.is_about_threads() {
                let is_promise = parsed.text.contains("ivdep") || parsed.text.contains("assume_safety");
                directives.extend(is_promise.then(|| Directive {
                    is_simd: true,
                    is_hint: true,
                    ..Directive::default()
                }));
            } else if dialect.has_openmp {
                directives.push(self.directive(parsed)?);
            } else if parsed.has(Construct::Simd)
                && self.unit.build().flags().code.iter().any(|it| it == "-fopenmp-simd")
            {
                directives.push(Directive { is_parallel: false, work: None, ..self.directive(parsed)? });
            }
        }
        Ok(directives)
    }

    fn directive(&self, parsed: &optitrust_ast::Directive) -> Compiled<Directive> {
        let mut directive = Directive::default();
        let names = words(&parsed.text).skip(1).take_while(|word| CONSTRUCTS.contains(word));
        let clauses = parsed.clauses.iter().map(|clause| (&*clause.name, &*clause.arguments));
        for (word, inside) in names.map(|name| (name, "")).chain(clauses) {
            self.clause(&mut directive, word, inside).ok_or_else(|| format!("`{word}` in `{parsed}`"))?;
        }
        let is_followed = |construct: &Construct| match construct {
            Construct::Parallel => directive.is_parallel,
            Construct::For => directive.work == Some(Work::Loop),
            Construct::Simd => directive.is_simd,
            Construct::Task | Construct::Device => false,
            _ => directive.work.is_some() || directive.is_section || parsed.clause("flush").is_some(),
        };
        if parsed.constructs.iter().all(is_followed) { Ok(directive) } else { Err(format!("`{parsed}`")) }
    }

    fn clause(&self, directive: &mut Directive, word: &str, inside: &str) -> Option<()> {
        let expression = |text: &str| self.unit.parse_snippet(text, &self.body.visible).ok();
        let variable = |name: &str| {
            let local = self.body.visible.iter().rfind(|var| var.name() == name.trim());
            local.or(self.unit.global(name.trim())).cloned()
        };
        let variables = |names: &str| names.split(',').map(variable).collect::<Option<Vec<_>>>();
        match word {
            "parallel" => directive.is_parallel = true,
            "simd" => directive.is_simd = true,
            "for" => directive.work = Some(Work::Loop),
            "sections" => directive.work = Some(Work::Sections),
            "section" => directive.is_section = true,
            "single" => directive.work = Some(Work::Single),
            "master" | "masked" if inside.is_empty() => directive.work = Some(Work::Master),
            "barrier" => directive.work = Some(Work::Barrier),
            "critical" => directive.work = Some(Work::Critical(inside.into())),
            "atomic" => directive.work = Some(Work::Critical("#atomic".into())),
            "private" => directive.private.extend(variables(inside)?),
            "firstprivate" => directive.first_private.extend(variables(inside)?),
            "lastprivate" => directive.last_private.extend(variables(inside)?),
            "linear" => directive.linear.extend(variables(inside.split(':').next()?)?),
            "collapse" => directive.collapse = expression(inside)?.constant_value()?.try_into().ok()?,
            "num_threads" => directive.threads = Some(expression(inside)?),
            "safelen" => directive.safe_length = Some(expression(inside)?),
            "nowait" => directive.does_not_wait = true,
            "if" => {
                let rest = inside.strip_prefix("parallel").and_then(|rest| rest.trim_start().strip_prefix(':'));
                directive.condition = Some(expression(rest.unwrap_or(inside))?);
            }
            "schedule" => {
                let (kind, chunk) = inside.split_once(',').map_or((inside, None), |(kind, chunk)| (kind, Some(chunk)));
                directive.is_dynamic = !kind.contains("static");
                directive.chunk = chunk.map_or(Some(None), |chunk| expression(chunk).map(Some))?;
            }
            "reduction" => {
                let (name, items) = inside.split_once(':')?;
                let ops = [BinOp::Add, BinOp::Mul, BinOp::BitAnd, BinOp::BitOr, BinOp::BitXor, BinOp::And, BinOp::Or];
                let name = name.trim().replace('-', "+");
                let op = ops.into_iter().chain([BinOp::Min, BinOp::Max]).find(|op| op.symbol() == name)?;
                for item in items.split(',') {
                    let (name, section) = match item.split_once('[') {
                        Some((name, rest)) => {
                            let (first, count) = rest.trim_end().strip_suffix(']')?.split_once(':')?;
                            let first = if first.trim().is_empty() { Term::int(0) } else { expression(first)? };
                            (name, Some((first, expression(count)?)))
                        }
                        None => (item, None),
                    };
                    directive.reductions.push(Reduction { op, var: variable(name)?, section });
                }
            }
            "default" if matches!(inside, "shared" | "none") => {}
            "shared" | "simdlen" | "aligned" | "nontemporal" | "proc_bind" | "order" | "flush" => {}
            "update" | "read" | "write" | "relaxed" | "seq_cst" => {}
            _ => return None,
        }
        Some(())
    }
}
