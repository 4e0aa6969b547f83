//! The parameters of steps and constraints, and the checking of arguments against them.

use crate::{Call, Target, Value, call::joined};
use optitrust_ast::{Diagnostic, NodeId, Result, Term};
use optitrust_kernel::Program;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ParamType {
    Bool,
    Int,
    /// A name or other string.
    Text,
    /// C text. A number or a matched term will do too.
    Code,
    /// C text or a name, or else one of these constants.
    CodeOr(&'static [&'static str]),
    Target,
    /// One of these constants, which scripts then know by name. Read it as a `String`.
    Choice(&'static [&'static str]),
    List(&'static ParamType),
    /// Anything; the step looks at the [`Value`]. A tuple is a list, and a dict a list of pairs.
    Any,
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: &'static str,
    pub ty: ParamType,
    /// In Starlark: `None`, `True`, `False`, an integer, a plain `"string"`, `[]` or a constant.
    pub default: Option<&'static str>,
}

impl Param {
    pub const TARGET: Self = Self::required("target", ParamType::Target);

    pub const fn required(name: &'static str, ty: ParamType) -> Self {
        Self { name, ty, default: None }
    }

    pub const fn optional(name: &'static str, ty: ParamType, default: &'static str) -> Self {
        Self { name, ty, default: Some(default) }
    }

    fn default_value(&self) -> Option<Value> {
        Some(match self.default? {
            "None" => Value::None,
            "True" => Value::Bool(true),
            "False" => Value::Bool(false),
            "[]" => Value::List(vec![]),
            text if text.starts_with('"') => text.trim_matches('"').into(),
            text => text.parse().map_or(Value::Constant(text), Value::Int),
        })
    }
}

/// `name(first, second=default)`.
pub(crate) fn signature(name: &str, params: &[Param]) -> String {
    let spell = |param: &Param| param.default.map_or(param.name.to_owned(), |text| format!("{}={text}", param.name));
    format!("{name}({})", joined(params.iter().map(spell)))
}

impl ParamType {
    /// `value` in this type's one form, if it is of this type.
    fn coerce(self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Self::Any, _) | (Self::Bool, Value::Bool(_)) | (Self::Int, Value::Int(_)) => Some(value.clone()),
            (Self::Text | Self::Code, Value::Text(_)) => Some(value.clone()),
            (Self::CodeOr(names), Value::Constant(name)) => names.contains(name).then(|| value.clone()),
            (Self::CodeOr(_), _) => Self::Code.coerce(value),
            (Self::Code, Value::Int(_) | Value::Float(_)) => Some(Value::Text(value.to_string())),
            (Self::Code, Value::Target(target)) if target.as_node().is_some() => Some(value.clone()),
            (Self::Target, _) => Target::from_value(value).map(Value::Target),
            (Self::Choice(names), _) => {
                let given = String::from_value(value)?;
                names.iter().find(|name| **name == given).map(|name| Value::Constant(name))
            }
            // `cOr([cFor("i"), cFor("j")])`: each constraint is a target.
            (Self::List(Self::Target), Value::Target(target)) => Some(target.split().into()),
            (Self::List(item), Value::List(items)) => {
                items.iter().map(|value| item.coerce(value)).collect::<Option<_>>().map(Value::List)
            }
            _ => None,
        }
    }

    /// The constants that an argument of this type may hold.
    pub fn constants(self) -> &'static [&'static str] {
        match self {
            Self::Choice(names) | Self::CodeOr(names) => names,
            Self::List(item) => item.constants(),
            _ => &[],
        }
    }
}

impl fmt::Display for ParamType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("True or False"),
            Self::Int => f.write_str("an integer"),
            Self::Text => f.write_str("a string"),
            Self::Code => f.write_str("C text"),
            Self::CodeOr(names) => write!(f, "a string or {}", names.join(", ")),
            Self::Target => f.write_str("a target"),
            Self::Choice(names) => write!(f, "one of {}", names.join(", ")),
            Self::List(item) => write!(f, "a list, each item {item}"),
            Self::Any => f.write_str("a value"),
        }
    }
}

/// A Rust type that an argument can be read as.
pub trait FromValue: Sized {
    /// For the message when it cannot.
    fn expected() -> String;
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! read_as {
    ($($ty:ty, $expected:literal: $($pattern:pat => $read:expr),+;)*) => {
        $(impl FromValue for $ty {
            fn expected() -> String {
                $expected.to_owned()
            }

            #[allow(unreachable_patterns)]
            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    $($pattern => $read,)+
                    _ => None,
                }
            }
        })*
    };
}

read_as! {
    Value, "a value": value => Some(value.clone());
    bool, "True or False": Value::Bool(value) => Some(*value);
    i128, "an integer of at most 64 bits": Value::Int(value) => i64::try_from(*value).ok().map(i128::from);
    i64, "an integer of at most 64 bits": Value::Int(value) => (*value).try_into().ok();
    u64, "an integer from 0 to 2^63": Value::Int(value) => i64::try_from(*value).ok()?.try_into().ok();
    usize, "an integer from 0 to 2^63": Value::Int(value) => i64::try_from(*value).ok()?.try_into().ok();
    f64, "a number": Value::Float(value) => Some(*value), Value::Int(value) => Some(*value as f64);
    String, "a string": Value::Text(text) => Some(text.clone()), Value::Constant(name) => Some((*name).to_owned());
    Target, "a target":
        Value::Target(target) => Some(target.clone()),
        Value::List(items) => items.iter().try_fold(Target::default(), |all, item| Some(all.then(Self::from_value(item)?)));
}

impl<T: FromValue> FromValue for Option<T> {
    fn expected() -> String {
        T::expected()
    }

    fn from_value(value: &Value) -> Option<Self> {
        if *value == Value::None { Some(None) } else { T::from_value(value).map(Some) }
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn expected() -> String {
        format!("a list, each item {}", T::expected())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.iter().map(T::from_value).collect()
    }
}

impl<A: FromValue, B: FromValue> FromValue for (A, B) {
    fn expected() -> String {
        format!("a pair of {} and {}", A::expected(), B::expected())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let [first, second] = &Vec::<Value>::from_value(value)?[..] else { return None };
        A::from_value(first).zip(B::from_value(second))
    }
}

/// The arguments of one call, by parameter name, with defaults filled in.
pub struct Args {
    values: Vec<(&'static str, Value)>,
}

impl Args {
    /// Matches arguments to parameters. The last positional argument is the `target`, if there is such a parameter.
    pub fn bind(call: &Call, params: &[Param]) -> Result<Self> {
        let wrong = |problem: String| {
            Diagnostic::unusable(problem).help(format!("the form is `{}`", signature(&call.name, params)))
        };
        let mut given: Vec<Option<&Value>> = vec![None; params.len()];
        let mut positional = &call.positional[..];
        if let Some(slot) = params.iter().position(|param| param.name == "target")
            && let [others @ .., last] = positional
            && !call.named.iter().any(|(name, _)| name == "target")
            && Target::from_value(last).is_some_and(|target| !target.is_empty())
            && others.get(slot).is_none_or(|other| Target::from_value(other).is_none())
        {
            (given[slot], positional) = (Some(last), others);
        }
        for value in positional {
            let free = given.iter_mut().find(|slot| slot.is_none());
            *free.ok_or_else(|| wrong("there are too many arguments".to_owned()))? = Some(value);
        }
        for (name, value) in &call.named {
            let slot = params.iter().position(|param| param.name == name);
            if given[slot.ok_or_else(|| wrong(format!("there is no parameter `{name}`")))?].replace(value).is_some() {
                return Err(wrong(format!("`{name}` is given twice")));
            }
        }
        let values = params.iter().zip(given).map(|(param, given)| {
            let value = match given.filter(|value| **value != Value::None || param.default.is_none()) {
                None => param.default_value().ok_or_else(|| wrong(format!("`{}` is missing", param.name))),
                Some(value) => param.ty.coerce(value).ok_or_else(|| wrong(mismatch(param.name, param.ty, value))),
            };
            Ok((param.name, value?))
        });
        Ok(Self { values: values.collect::<Result<_>>()? })
    }

    /// The argument as `bool`, an integer, `String`, `Target`, `Value`, or an `Option`, `Vec` or pair of those.
    pub fn get<T: FromValue>(&self, name: &str) -> Result<T> {
        let found = self.values.iter().find(|(param, _)| *param == name);
        let (_, value) = found.ok_or_else(|| Diagnostic::unusable(format!("there is no parameter `{name}`")))?;
        T::from_value(value).ok_or_else(|| Diagnostic::unusable(mismatch(name, T::expected(), value)))
    }

    pub fn target(&self) -> Result<Target> {
        self.get("target")
    }

    /// The C text of a [`ParamType::Code`] argument.
    pub fn code_text(&self, name: &str, program: &Program) -> Result<String> {
        match self.get(name)? {
            Value::Target(target) => Ok(optitrust_c::show(&program.term(target.resolve_one(program)?)?)),
            _ => self.get(name),
        }
    }

    /// [`Self::code_text`] for an argument that may be `None`.
    pub fn optional_code_text(&self, name: &str, program: &Program) -> Result<Option<String>> {
        self.get::<Option<Value>>(name)?.map(|_| self.code_text(name, program)).transpose()
    }

    /// A [`ParamType::Code`] argument, parsed in the scope of `at`.
    pub fn code(&self, name: &str, program: &Program, at: NodeId) -> Result<Term> {
        program.parse_at(&self.code_text(name, program)?, at).map_err(|error| error.context(format!("in `{name}`")))
    }
}

fn mismatch(name: &str, expected: impl fmt::Display, value: &Value) -> String {
    format!("`{name}` must be {expected}, not {}", crate::target::abridged(&value.to_string()))
}
