//! A copy of a function's body for one call: each argument replaces its parameter, or initialises a variable.

use optitrust_analysis::Variables;
use optitrust_ast::{BinOp, Kind, Result, Storage, Term, Var};
use optitrust_kernel::{
    Program,
    copying::{copy, mentions, needs_its_block},
    effects::Effects,
};
use optitrust_legality::evaluation::{assigned, discarded};
use std::collections::BTreeMap;

/// A longer argument gets a variable, so that nested calls do not multiply it.
const LONGEST_REPEATED_ARGUMENT: usize = 24;

pub(super) struct Instance {
    /// What must run before the body.
    pub bindings: Vec<Term>,
    pub body: Term,
}

impl Instance {
    pub fn new(program: &Program, call: &Term, definition: &Term) -> Result<Self> {
        let caller = program.function_around(call.id())?;
        let (outer, mut function) = (Variables::of(&caller), copy(definition));
        let arguments = &call.children()[1..];
        let is_memory_steady = !Effects::of(program, &outer, call).writes_memory;
        // The function's own types and enumerators could hide what an argument names.
        let has_own_names =
            definition.descendants().any(|part| matches!(part.kind(), Kind::Opaque(_)) && needs_its_block(part));
        let mut bindings = vec![];
        // Replacing one parameter may retype a later one, whose lengths name it.
        for (position, &argument) in arguments.iter().enumerate() {
            let (param, body) = (function.declared()[position].clone(), function.child(0).clone());
            let (inner, effects) = (Variables::of(&function), Effects::of(program, &outer, argument));
            let later_types = function.declared()[position + 1..].iter().flat_map(|later| later.ty().lengths());
            let uses = mentions(&body, &param) + later_types.filter(|length| length.mentions(&param)).count();
            let in_lengths = param.ty().lengths().into_iter().flat_map(Term::free_vars);
            // A cast to the parameter's type computes its lengths again at each use.
            let is_fixed = |var: &Var| {
                let is_out_of_reach = inner.is_private(var) && outer.is_private(var) && !var.ty().is_pointer();
                !inner.writes.vars.contains(var) && (is_out_of_reach || argument.is_value_of(param.ty()))
            };
            let is_kept = inner.is_private(&param)
                && !has_own_names
                && param.ty().has_exact_cast()
                && !inner.writes.vars.contains(&param)
                && in_lengths.into_iter().all(|var| is_fixed(&var))
                && program.can_stand_for(argument, &param, &body)
                && !param.ty().is_watched();
            let is_steady = effects.is_pure() && (is_memory_steady || !effects.reads_memory);
            let value = assigned(argument, param.ty());
            let is_worth = is_cheap(&value) || uses == 1 && !is_in_loop(&body, &param);

            let (mut renamed, values) = if uses == 0 {
                let is_last_use = |var: &Var| mentions(&caller, var) == mentions(argument, var);
                if !effects.is_pure() || argument.free_vars().iter().any(is_last_use) {
                    bindings.extend(discarded(argument));
                }
                continue;
            } else if is_kept && is_steady && is_worth && !has_object_literal(argument) {
                (BTreeMap::new(), BTreeMap::from([(param.clone(), value)]))
            } else {
                let mut ty = param.ty().clone();
                ty.qualifiers.restrict = false;
                let local = param.derive(param.name(), ty, Storage::Local);
                bindings.push(Term::declare(&local, Some(argument.clone())));
                (BTreeMap::from([(param.clone(), local)]), BTreeMap::new())
            };
            for later in &function.declared()[position + 1..] {
                if let Some(ty) = later.ty().map_lengths(&mut |length| length.replace_vars(&renamed, &values)) {
                    renamed.insert(later.clone(), later.derive(later.name(), ty, Storage::Param));
                }
            }
            function = match values.get(&param) {
                Some(value) => optitrust_legality::projection::substitute(
                    &function.replace_vars(&renamed, &BTreeMap::new()),
                    &param,
                    value,
                ),
                None => function.replace_vars(&renamed, &values),
            };
        }
        Ok(Self { bindings, body: function.child(0).clone() })
    }
}

/// Whether computing the value at each use costs next to nothing, and reads as well as a name.
fn is_cheap(value: &Term) -> bool {
    let is_free = |part: &Term| match part.kind() {
        Kind::Int(_) | Kind::Float(_) | Kind::Var(_) | Kind::SizeOf(_) | Kind::Field(..) | Kind::Index(..) => true,
        Kind::Deref(_) | Kind::AddressOf(_) | Kind::Unary(..) => true,
        Kind::Get(place) => optitrust_analysis::owner(place).is_some() || place.ty().as_record().is_some(),
        Kind::Cast(operand) => {
            !part.ty().is_pointer() && (part.ty().as_int().is_some() || operand.free_vars().is_empty())
        }
        Kind::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul, ..) if part.ty().as_float().is_none() => true,
        Kind::Binary(..) => part.free_vars().is_empty(),
        _ => false,
    };
    value.descendants().count() <= LONGEST_REPEATED_ARGUMENT && value.descendants().all(is_free)
}

/// Each copy of a string, or of an array literal, would be another object.
fn has_object_literal(argument: &Term) -> bool {
    argument.descendants().any(|part| matches!(part.kind(), Kind::Opaque(_)))
}

fn is_in_loop(body: &Term, var: &Var) -> bool {
    body.descendants().any(|part| matches!(part.kind(), Kind::For(_) | Kind::Repeat(_)) && part.mentions(var))
}
