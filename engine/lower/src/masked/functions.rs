//! Calls in lanes. A compiler vectorises few of the library's functions unless it may ignore their NaNs and flags.

use super::{
    instructions::Rounding,
    lanes::{Lanes, lane_in, lane_of},
};
use optitrust_ast::{Kind, Term, Var};
use optitrust_kernel::Program;

#[derive(Clone, Copy)]
enum Function {
    Magnitude,
    Root,
    Extremum(&'static str),
    Rounded(Rounding),
    RoundedAway,
}

/// The name of the library's function, as it is for `double`.
fn stem<'v>(program: &Program, function: &'v Var) -> Option<&'v str> {
    let name = function.name().trim_start_matches("__builtin_");
    program.is_pure_function(function).then(|| name.strip_suffix('f').unwrap_or(name))
}

fn known(program: &Program, function: &Var) -> Option<Function> {
    Some(match stem(program, function)? {
        "fabs" | "abs" | "labs" => Function::Magnitude,
        "sqrt" => Function::Root,
        "fmin" => Function::Extremum("fmin"),
        "fmax" => Function::Extremum("fmax"),
        "floor" => Function::Rounded(Rounding::Down),
        "ceil" => Function::Rounded(Rounding::Up),
        "trunc" => Function::Rounded(Rounding::ToZero),
        "rint" | "nearbyint" => Function::Rounded(Rounding::ToEven),
        "round" => Function::RoundedAway,
        _ => return None,
    })
}

/// The operand of `lrint` or `lround`, and whether ties go away from zero.
pub fn made_whole<'t>(program: &Program, term: &'t Term) -> Option<(&'t Term, bool)> {
    let Kind::Call(callee, arguments) = term.kind() else { return None };
    let ([operand], name) = (&arguments[..], stem(program, callee.as_var()?)?) else { return None };
    matches!(name, "lrint" | "lround").then_some((operand, name == "lround"))
}

/// Whether the last pass has an instruction for the function, and a compiler would call it.
pub fn has_instruction(program: &Program, function: &Var) -> bool {
    matches!(stem(program, function), Some("lrint" | "lround"))
        || known(program, function).is_some_and(|own| !matches!(own, Function::Magnitude | Function::Root))
}

/// Whether the function stays a call, round which the vectors must be saved.
pub fn is_called(program: &Program, function: &Var) -> bool {
    known(program, function).is_none() && !has_instruction(program, function) && program.is_pure_function(function)
}

impl Lanes<'_> {
    pub fn called(&mut self, term: &Term, callee: &Term, arguments: &[Term]) -> Option<Term> {
        let ty = term.ty();
        let Some(function) = callee.as_var().and_then(|function| known(self.program, function)) else {
            return self.called_in_each_lane(term, callee, arguments);
        };
        let mut arguments = Vec::from_iter(arguments);
        // Compilers put a constant second, which decides between two zeros.
        arguments.sort_by_key(|argument| argument.free_vars().is_empty());
        let mut operands =
            arguments.into_iter().map(|own| self.value_as(own, ty)).collect::<Option<Vec<_>>>()?.into_iter();
        let first = operands.next()?;
        Some(match function {
            Function::Magnitude => self.magnitude(first),
            Function::Root => self.square_root(first),
            Function::Extremum(name) => self.library_extremum(name, first, operands.next()?),
            Function::Rounded(rounding) => self.rounded(rounding, first),
            Function::RoundedAway => self.rounded_away(first),
        })
    }

    /// `lrint` or `lround`, converted to `int`.
    pub fn whole(&mut self, call: &Term) -> Option<Term> {
        let (operand, is_away) = made_whole(self.program, call)?;
        let is_single = call.child(0).as_var()?.name().ends_with('f');
        let ty = if is_single { optitrust_ast::FloatType::Float } else { optitrust_ast::FloatType::Double };
        let reals = self.value_as(operand, &ty.into())?;
        Some(self.low_bits_of_whole(if is_away { self.rounded_away(reals) } else { reals }))
    }

    fn called_in_each_lane(&mut self, term: &Term, callee: &Term, arguments: &[Term]) -> Option<Term> {
        let is_total =
            term.ty().as_float().is_some() && callee.as_var().is_some_and(|it| self.program.is_pure_function(it));
        let mut vectors = vec![];
        for argument in arguments {
            vectors.push(match self.varies(argument) {
                true => Ok(self.value_as(argument, argument.ty()).map(|vector| self.named("operand", vector))?),
                false => Err(self.uniform(argument)),
            });
        }
        Some(self.lane_by_lane(&lane_of(term.ty())?, true, !is_total, |_, at| {
            let own =
                |vector: Result<Term, Term>| vector.map_or_else(|same| same, |all| lane_in(all, at.duplicate()).get());
            Term::call(callee.duplicate(), vectors.into_iter().map(own).collect())
        }))
    }
}
