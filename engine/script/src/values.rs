//! Our objects as Starlark values, and Starlark values as arguments of steps.

use crate::{context::Context, inspect::Matched};
use allocative::Allocative;
use optitrust_ast::{Diagnostic, Result};
use optitrust_steps::{Call, FromValue, Target, Value, catalog};
use starlark::{
    any::ProvidesStaticType,
    eval::{Arguments, Evaluator},
    starlark_simple_value,
    values::{
        self as star, Heap, NoSerialize, StarlarkValue, UnpackValue, dict::DictRef, float::StarlarkFloat,
        starlark_value,
    },
};
use std::fmt;

/// Bounds the work on a list that holds itself, or shares its parts.
const MOST_PARTS: usize = 10_000;

macro_rules! object {
    ($(#[$doc:meta])* $name:ident($content:ty), |$this:ident| $display:expr) => {
        $(#[$doc])*
        #[derive(Debug, ProvidesStaticType, NoSerialize, Allocative)]
        pub struct $name(#[allocative(skip)] pub $content);
        starlark_simple_value!($name);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                let $this = &self.0;
                write!(f, "{}", $display)
            }
        }
    };
}

object!(
    /// `Loop`, `Omp`...
    StepModule(&'static str), |name| name
);
object!(
    /// `Loop.tile`. It need not exist: calling it then lists the steps that do.
    StepFunction(String), |name| name
);
object!(
    /// `cFor`.
    ConstraintFunction(&'static str), |name| name
);
object!(Constraint(Target), |target| target.constraints_text());
object!(Constant(&'static str), |name| name);
object!(TermValue(Matched), |matched| optitrust_c::show(&matched.term));

#[starlark_value(type = "module")]
impl<'v> StarlarkValue<'v> for StepModule {
    fn get_attr(&self, name: &str, heap: Heap<'v>) -> Option<star::Value<'v>> {
        Some(heap.alloc(StepFunction(format!("{}.{}", self.0, crate::keywords::restored(name)))))
    }

    fn has_attr(&self, name: &str, _: Heap<'v>) -> bool {
        catalog::find(&format!("{}.{name}", self.0)).is_ok()
    }

    fn dir_attr(&self) -> Vec<String> {
        let names = catalog::steps().into_iter().filter_map(|step| step.name.split_once('.'));
        names.filter(|(module, _)| *module == self.0).map(|(_, name)| name.to_owned()).collect()
    }
}

#[starlark_value(type = "step")]
impl<'v> StarlarkValue<'v> for StepFunction {
    fn invoke(
        &self,
        _: star::Value<'v>,
        args: &Arguments<'v, '_>,
        eval: &mut Evaluator<'v, '_, '_>,
    ) -> starlark::Result<star::Value<'v>> {
        let call = to_call(&self.0, args, eval.heap())?;
        native(Context::of(eval).step(eval, call, |session, call| session.call(call)))?;
        Ok(star::Value::new_none())
    }
}

#[starlark_value(type = "constraint_function")]
impl<'v> StarlarkValue<'v> for ConstraintFunction {
    fn invoke(
        &self,
        _: star::Value<'v>,
        args: &Arguments<'v, '_>,
        eval: &mut Evaluator<'v, '_, '_>,
    ) -> starlark::Result<star::Value<'v>> {
        let target = native(Target::constraint(&to_call(self.0, args, eval.heap())?))?;
        Ok(eval.heap().alloc(Constraint(target)))
    }
}

#[starlark_value(type = "constraint")]
impl<'v> StarlarkValue<'v> for Constraint {
    fn equals(&self, other: star::Value<'v>) -> starlark::Result<bool> {
        Ok(Self::from_value(other).is_some_and(|other| self.0 == other.0))
    }
}

#[starlark_value(type = "constant")]
impl<'v> StarlarkValue<'v> for Constant {}

#[starlark_value(type = "term")]
impl<'v> StarlarkValue<'v> for TermValue {
    fn get_attr(&self, name: &str, heap: Heap<'v>) -> Option<star::Value<'v>> {
        self.0.attribute(name, heap)
    }

    fn dir_attr(&self) -> Vec<String> {
        Matched::ATTRIBUTES.map(str::to_owned).into()
    }

    fn equals(&self, other: star::Value<'v>) -> starlark::Result<bool> {
        Ok(Self::from_value(other).is_some_and(|other| self.0.term.id() == other.0.term.id()))
    }
}

pub fn native<T>(result: Result<T>) -> starlark::Result<T> {
    result.map_err(starlark::Error::new_native)
}

pub fn to_call<'v>(name: &str, args: &Arguments<'v, '_>, heap: Heap<'v>) -> starlark::Result<Call> {
    let convert = |value| native(to_value(value).map_err(|error| error.context(format!("`{name}`"))));
    let positional = args.positions(heap)?.map(convert).collect::<starlark::Result<_>>()?;
    let named = args.names_map()?.into_iter().map(|(key, value)| Ok((key.as_str().to_owned(), convert(value)?)));
    Ok(Call { name: name.to_owned(), positional, named: named.collect::<starlark::Result<_>>()? })
}

pub fn to_value(value: star::Value) -> Result<Value> {
    convert(value, &mut 0)
}

fn convert(value: star::Value, parts: &mut usize) -> Result<Value> {
    *parts += 1 + value.unpack_str().map_or(0, |text| text.len() / 100);
    if *parts > MOST_PARTS {
        return Err(Diagnostic::refused(format!("an argument is larger than the limit of {MOST_PARTS} parts")));
    }
    let mut list = |items: &[star::Value]| {
        items.iter().map(|item| convert(*item, parts)).collect::<Result<Vec<_>>>().map(Value::List)
    };
    Ok(if value.is_none() {
        Value::None
    } else if let Some(truth) = value.unpack_bool() {
        truth.into()
    } else if let Some(text) = value.unpack_str() {
        text.into()
    } else if value.get_type() == "int" {
        let number = i64::unpack_value(value).ok().flatten();
        number.ok_or_else(|| Diagnostic::unusable("an integer needs more than 64 bits"))?.into()
    } else if let Ok(Some(StarlarkFloat(number))) = StarlarkFloat::unpack_value(value) {
        number.into()
    } else if let Some(items) = star::list::ListRef::from_value(value) {
        let is_constraint = |item| Constraint::from_value(item).is_some() || TermValue::from_value(item).is_some();
        let converted = list(items.content())?;
        let is_target = items.iter().any(is_constraint);
        Target::from_value(&converted).filter(|_| is_target).map_or(converted, Value::Target)
    } else if let Some(items) = star::tuple::TupleRef::from_value(value) {
        list(items.content())?
    } else if let Some(entries) = DictRef::from_value(value) {
        Value::List(entries.iter().map(|(key, value)| list(&[key, value])).collect::<Result<_>>()?)
    } else if let Some(Constraint(target)) = Constraint::from_value(value) {
        Value::Target(target.clone())
    } else if let Some(TermValue(matched)) = TermValue::from_value(value) {
        Value::Target(matched.term.id().into())
    } else if let Some(Constant(name)) = Constant::from_value(value) {
        Value::Constant(name)
    } else if let Some(ConstraintFunction(name)) = ConstraintFunction::from_value(value) {
        return Err(Diagnostic::unusable(format!("`{name}` is not called")).help(format!("write `{name}(...)`")));
    } else {
        return Err(Diagnostic::unusable(format!("a {} cannot be an argument", value.get_type())));
    })
}
