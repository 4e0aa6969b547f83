//! Calls: followed into a definition, known from the C library, or else able to do anything.

use super::{Frame, Value, Walker};
use crate::{Base, Condition, Location, Mode, Poly, contracts::is_annotation, scan::ALLOCATORS};
use optitrust_ast::{BinOp, Function, IntType, Kind, Storage, Term, Type, Var};

/// How deep calls are followed. A deeper or recursive one is unknown.
const MAX_CALL_DEPTH: usize = 16;
/// How many values one region may compute before further calls count as unknown.
const MAX_VALUES: usize = 200_000;

/// Functions of their arguments alone. Those of `math.h` also come with `f` or `l` at the end.
const PURE: &str = "abs labs llabs acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 \
    expm1 fabs fdim floor fma fmax fmin fmod hypot ilogb ldexp llrint llround log log10 log1p log2 logb lrint lround \
    nearbyint nextafter pow remainder rint round scalbn sin sinh sqrt tan tanh tgamma trunc isnan isinf \
    isfinite signbit exp10 nexttoward scalbln cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog \
    conj cpow cproj creal csin csinh csqrt ctan ctanh";
/// The same among the compiler's built-in functions, for names that the C library does not have.
const PURE_BUILT_IN: &str = "isinf_sign isnormal fpclassify isgreater isgreaterequal isless islessequal islessgreater \
    isunordered complex inf huge_val expect popcount popcountll clz clzll ctz ctzll";
/// Functions that change only the library's own state, and read what their arguments point to.
pub(crate) const OUTPUT: [&str; 12] =
    ["printf", "fprintf", "puts", "fputs", "putchar", "fputc", "fflush", "rand", "srand", "drand48", "random", "clock"];

/// Whether the C library's function of this name has no effect and reads no memory.
pub fn is_pure_function(name: &str) -> bool {
    let is_in = |list: &str, name: &str| {
        list.split_whitespace().any(|pure| name == pure || name.strip_suffix(['f', 'l']) == Some(pure))
    };
    name.strip_prefix("__builtin_").map_or(is_in(PURE, name), |stem| is_in(PURE, stem) || is_in(PURE_BUILT_IN, stem))
}

impl Walker<'_> {
    pub(super) fn call(&mut self, term: &Term, callee: &Term, arguments: &[Term]) -> Value {
        if is_annotation(term) {
            self.note_assumed(term);
            return self.unknown(term.ty());
        }
        self.value(callee);
        let values: Vec<Value> = arguments.iter().map(|argument| self.value(argument)).collect();
        let function = callee.as_var().filter(|var| var.storage() == Storage::Function);
        let definition = function.and_then(self.environment.definition).filter(|found| found.as_function().is_some());
        if let Some(result) = self.call_helper(term, callee, arguments, &values) {
            return result;
        }
        // A body says more than a contract, but the checker takes each function by itself.
        if let Some(contract) = function.filter(|_| self.is_in_region).and_then(self.environment.contract) {
            let stands_alone = contract.clauses.lists_resources();
            if self.is_checking() && !stands_alone && !contract.clauses.is_empty() {
                return self.call_with_facts(term, &contract, arguments, &values, |walker| {
                    walker.call_without_contract(term, function, definition, arguments, &values)
                });
            }
            if stands_alone
                && (self.is_checking() || contract.clauses.is_admitted)
                && let Some(result) = self.call_by_contract(term, &contract, arguments, &values)
            {
                return result;
            }
            if stands_alone && self.is_checking() {
                return self.call_without_contract(term, None, None, arguments, &values);
            }
        }
        self.call_without_contract(term, function, definition, arguments, &values)
    }

    fn call_without_contract(
        &mut self,
        term: &Term,
        function: Option<&Var>,
        definition: Option<Term>,
        arguments: &[Term],
        values: &[Value],
    ) -> Value {
        if let (Some(function), Some(definition)) = (function, &definition)
            && (self.is_in_region || self.is_checking() && self.is_formula(function))
            && self.callees.len() < MAX_CALL_DEPTH
            && self.unknowns < MAX_VALUES
            && !self.callees.contains(function)
            && let Some(result) = self.follow_call(term, definition, arguments, values)
        {
            return result;
        }
        let is_library = |var: &&Var| {
            let is_ours = var.span().is_some_and(|span| span.file.name.ends_with("optitrust.h"));
            definition.is_none()
                && (is_ours || (self.environment.is_library)(var) || var.name().starts_with("__builtin_"))
        };
        match function.filter(is_library).map_or("", Var::name) {
            name if is_pure_function(name) => return self.computed(term, values),
            "ANY" if let [Value::Number(count)] = values => {
                let choice = self.unknown_symbol(&IntType::UNSIGNED.into(), self.depth(), None, vec![]);
                return self.operation(term, BinOp::Rem, choice.into(), count.clone());
            }
            "THREAD_BELOW" if let [Value::Number(count)] = values => {
                // All the iterations inside the nearest parallel loop run on one thread.
                let team = |(depth, level): (usize, &std::sync::Arc<crate::Level>)| {
                    Some(depth + level.term.as_loop()?.mode.parallel.as_ref()?.collapse.max(1))
                };
                let depth = self.loops.iter().enumerate().rev().find_map(team).unwrap_or(0).min(self.depth());
                return self.operation(term, BinOp::Rem, crate::Symbol::thread(depth).into(), count.clone());
            }
            "MOST_THREADS" => {}
            "" => {
                values.iter().for_each(|value| self.note_escape(term, value));
                self.touch_everything(term);
            }
            name if self.is_checking() => return self.call_library(term, name, arguments, values),
            name if ALLOCATORS.contains(&name) => {}
            "free" => self.touch(term, values, arguments, &[Mode::Write]),
            "memset" | "__builtin_memset" => self.touch_run(term, values, arguments, &[Mode::Write]),
            "memcpy" | "memmove" | "__builtin_memcpy" => {
                self.touch_run(term, values, arguments, &[Mode::Write, Mode::Read])
            }
            name if OUTPUT.contains(&name) => {
                let is_text =
                    |argument: &Term| argument.ty().element().is_some_and(|pointee| pointee.size() == Some(1));
                let mode = |argument: &Term| if is_text(argument) { Mode::Read } else { Mode::Update };
                self.touch(term, values, arguments, &arguments.iter().map(mode).collect::<Vec<_>>());
                self.record(Location::whole(Base::World), Mode::Update, &Type::void(), term);
            }
            _ => self.touch_everything(term),
        }
        self.unknown(term.ty())
    }

    /// The call reaches any part of what its pointer arguments point into.
    fn touch(&mut self, term: &Term, values: &[Value], arguments: &[Term], modes: &[Mode]) {
        for ((value, argument), mode) in values.iter().zip(arguments).zip(modes) {
            let is_stream = argument.ty().element().is_some_and(|pointee| pointee.spelling.as_deref() == Some("FILE"));
            match value {
                _ if argument.string_literal().is_some() || is_stream => {}
                Value::Pointer(location) => {
                    self.record(Location::whole(location.base.clone()), *mode, &Type::void(), term)
                }
                Value::Number(_) => {}
            }
        }
    }

    /// A call that a step has made of a loop touches the cells that the loop did, since its size cannot wrap round.
    fn touch_run(&mut self, term: &Term, values: &[Value], arguments: &[Term], modes: &[Mode]) {
        let cell = arguments.first().and_then(|pointer| pointer.ty().element()).filter(|cell| !cell.is_array());
        let count = cell.zip(arguments.get(2)).filter(|_| term.span().is_none() && self.is_in_region);
        let Some((cell, count)) =
            count.and_then(|(cell, bytes)| Some((cell.unqualified(), self.cells_in(bytes, cell)?)))
        else {
            return self.touch(term, values, arguments, modes);
        };
        // The cells are those of no loop, which steps that need a certain access would look for.
        let was_skipped = std::mem::replace(&mut self.may_be_skipped, true);
        for (at, mode) in modes.iter().enumerate() {
            let has_cells = arguments[at].ty().element().is_some_and(|own| own.same_as(&cell));
            self.provided(Condition::TRUE, |walker| match &values[at] {
                Value::Pointer(start)
                    if has_cells
                        && start.base.table().is_none()
                        && let Some(location) = walker.any_cell(start.clone(), std::slice::from_ref(&count)) =>
                {
                    walker.record(location, *mode, &cell, term)
                }
                _ => walker.touch(term, &values[at..], &arguments[at..], &[*mode]),
            });
        }
        self.may_be_skipped = was_skipped;
    }

    /// The number of cells in `sizeof(cell) * m * n`.
    fn cells_in(&mut self, bytes: &Term, cell: &Type) -> Option<Poly> {
        let (rest, length) = match bytes.kind() {
            Kind::SizeOf(ty) => return ty.same_as(cell).then(|| 1.into()),
            Kind::Binary(BinOp::Mul, rest, length) => (self.cells_in(rest, cell)?, self.value(length)),
            _ => return None,
        };
        let Value::Number(length) = length else { return None };
        rest.checked_mul(&self.settle(&length))
    }

    fn follow_call(&mut self, term: &Term, definition: &Term, arguments: &[Term], values: &[Value]) -> Option<Value> {
        // The checker follows the callee's variables too, and each call has its own.
        let definition = &if self.is_checking() { definition.duplicate() } else { definition.clone() };
        let Function { var, params, body, .. } = definition.as_function()?;
        let frame = Frame::of(definition);
        if params.len() != arguments.len() || frame.changing.has_labels {
            return None;
        }
        self.unknowns += body.descendants().count();
        Some(self.in_callee(term, frame, params, arguments, values, |walker| {
            walker.callees.push(var.clone());
            params.iter().flat_map(|param| param.ty().lengths()).for_each(|length| drop(walker.value(length)));
            let result = walker.run_body(body, term.ty());
            walker.callees.pop();
            result
        }))
    }

    /// Runs code in a callee's frame, with the parameters bound to the arguments.
    pub(super) fn in_callee<T>(
        &mut self,
        term: &Term,
        mut frame: Frame,
        params: &[Var],
        arguments: &[Term],
        values: &[Value],
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        frame.call = Some(self.frame.call.as_ref().unwrap_or(term).clone());
        let mut converted = vec![];
        for ((param, argument), value) in params.iter().zip(arguments).zip(values) {
            let is_kept = frame.variables.is_register(param) && !frame.changing.vars.contains(param);
            let spelling =
                self.spelling(argument).filter(|_| is_kept && value.symbols().iter().all(crate::Symbol::has_term));
            frame.arguments.extend(spelling.map(|spelling| (param.clone(), spelling.converted(param.ty()))));
            frame.depths.insert(param.clone(), self.depth());
            converted.push(self.convert(value.clone(), argument, param.ty(), None));
        }
        let was_skipped = self.may_be_skipped;
        let was_cut_short = self.checking.as_ref().is_some_and(|checking| checking.is_cut_short);
        let result = self.provided(Condition::TRUE, |walker| {
            let caller = std::mem::replace(&mut walker.frame, frame);
            params.iter().zip(converted).for_each(|(param, value)| walker.bind(param, value));
            let result = run(walker);
            walker.frame = caller;
            result
        });
        self.may_be_skipped = was_skipped;
        self.checking.iter_mut().for_each(|checking| checking.is_cut_short = was_cut_short);
        result
    }

    /// The result is known if the only `return` is the last statement.
    fn run_body(&mut self, body: &Term, ty: &Type) -> Value {
        if let Some((last, others)) = body.statements().split_last()
            && let Kind::Return(Some(result)) = last.kind()
            && !others.iter().any(|other| other.first_jump_out().is_some())
        {
            self.block(others);
            let value = self.value(result);
            return self.convert(value, result, ty, None);
        }
        self.block(body.statements());
        self.unknown(ty)
    }
}
