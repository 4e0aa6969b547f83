//! A step and its arguments as data, which prints as a line of Starlark.

use crate::Target;
use optitrust_ast::{Name, NodeId};
use optitrust_kernel::{Position, Program};
use std::fmt::{self, Write};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    None,
    Bool(bool),
    Int(i128),
    Float(f64),
    Text(String),
    /// One of the names that a [`crate::ParamType::Choice`] lists, such as `TileDivides`.
    Constant(&'static str),
    List(Vec<Value>),
    Target(Target),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub name: String,
    pub positional: Vec<Value>,
    pub named: Vec<(String, Value)>,
}

impl Call {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), positional: vec![], named: vec![] }
    }

    /// Adds a positional argument. A `NodeId` or a `Position` is a target.
    pub fn arg(mut self, value: impl Into<Value>) -> Self {
        self.positional.push(value.into());
        self
    }

    /// Adds a named argument, unless it is `None`.
    pub fn named(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.named.extend(Some((name.to_owned(), value.into())).filter(|(_, value)| *value != Value::None));
        self
    }

    /// This call with each `NodeId` replaced by the shortest target for it, so that it can be printed and replayed.
    pub fn spelled(&self, program: &Program) -> Self {
        Self {
            name: self.name.clone(),
            positional: self.positional.iter().map(|value| value.spelled(program)).collect(),
            named: self.named.iter().map(|(name, value)| (name.clone(), value.spelled(program))).collect(),
        }
    }
}

impl Value {
    fn spelled(&self, program: &Program) -> Self {
        match self {
            Self::List(items) => Self::List(items.iter().map(|item| item.spelled(program)).collect()),
            Self::Target(target) => Self::Target(target.spelled(program)),
            _ => self.clone(),
        }
    }
}

macro_rules! values_from {
    ($($ty:ty: |$value:ident| $convert:expr;)*) => {
        $(impl From<$ty> for Value {
            fn from($value: $ty) -> Self {
                $convert
            }
        })*
    };
}

values_from! {
    bool: |value| Self::Bool(value);
    i32: |value| Self::Int(value.into());
    i64: |value| Self::Int(value.into());
    i128: |value| Self::Int(value);
    u64: |value| Self::Int(value.into());
    usize: |value| Self::Int(value as i128);
    f64: |value| Self::Float(value);
    &str: |value| Self::Text(value.to_owned());
    String: |value| Self::Text(value);
    Name: |value| Self::Text(value.to_string());
    Target: |value| Self::Target(value);
    NodeId: |value| Self::Target(value.into());
    Position: |value| Self::Target(value.into());
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

pub(crate) fn joined(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let named = self.named.iter().map(|(name, value)| format!("{name}={value}"));
        write!(f, "{}({})", self.name, joined(self.positional.iter().map(Value::to_string).chain(named)))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(value) => f.write_str(if *value { "True" } else { "False" }),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) if value.is_finite() => write!(f, "{value:?}"),
            Self::Float(value) => write!(f, "float(\"{value}\")"),
            Self::Text(text) => {
                f.write_char('"')?;
                for letter in text.chars() {
                    match letter {
                        '"' | '\\' => write!(f, "\\{letter}")?,
                        '\n' => f.write_str("\\n")?,
                        _ if letter.is_control() => write!(f, "\\u{:04x}", u32::from(letter))?,
                        _ => f.write_char(letter)?,
                    }
                }
                f.write_char('"')
            }
            Self::Constant(name) => f.write_str(name),
            Self::List(items) => write!(f, "[{}]", joined(items)),
            Self::Target(target) => write!(f, "{target}"),
        }
    }
}
