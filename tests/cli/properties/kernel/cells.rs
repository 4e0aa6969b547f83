//! The types of scalars and of the cells of arrays.

use super::pick;
use fastrand::Rng;

/// What arithmetic on a value can do without leaving defined behaviour.
#[derive(Clone, Copy, PartialEq)]
pub enum Range {
    Real,
    /// An integer whose magnitude is at most two to this power.
    Bits(u32),
    /// Of the type `unsigned`.
    Wraps,
}

pub type Number = (&'static str, Range);

pub const FLOAT: Number = ("float", Range::Real);
pub const DOUBLE: Number = ("double", Range::Real);
pub const UNUSUAL: [Number; 13] = [
    ("_Float16", Range::Real),
    ("_Float16", Range::Real),
    ("char", Range::Bits(8)),
    ("signed char", Range::Bits(7)),
    ("unsigned char", Range::Bits(8)),
    ("short", Range::Bits(15)),
    ("short", Range::Bits(15)),
    ("unsigned short", Range::Bits(16)),
    ("int", Range::Bits(31)),
    ("int", Range::Bits(31)),
    ("unsigned", Range::Wraps),
    ("enum level$", Range::Bits(31)),
    ("bool", Range::Bits(1)),
];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Plain,
    Macro,
    Volatile,
    /// At an odd address.
    Unaligned,
    Structure,
    Packed,
}

#[derive(Clone, Copy)]
pub struct Cells {
    name: &'static str,
    pub number: Number,
    form: Form,
}

impl Cells {
    pub fn random(name: &'static str, number: Number, is_plain: bool, random: &mut Rng) -> Self {
        use Form::*;
        let forms = [Plain, Plain, Plain, Macro, Volatile, Unaligned, Structure, Structure, Structure, Packed];
        Self { name, number, form: if is_plain { Plain } else { pick(random, &forms) } }
    }

    pub fn definition(&self) -> String {
        let (name, number) = (self.name, self.number.0);
        match self.form {
            Form::Plain | Form::Volatile => String::new(),
            Form::Macro => format!("#define {name}$ {number}\n"),
            Form::Unaligned => format!("typedef {number} {name}$ __attribute__((aligned(1)));\n"),
            Form::Structure => format!("typedef struct {{ {number} x, y; }} {name}$;\n"),
            Form::Packed => format!("typedef struct __attribute__((packed)) {{ char tag; {number} x, y; }} {name}$;\n"),
        }
    }

    pub fn qualified(&self) -> String {
        match self.form {
            Form::Plain => self.number.0.into(),
            Form::Volatile => format!("volatile {}", self.number.0),
            _ => format!("{}$", self.name),
        }
    }

    /// What follows a subscript to give a number.
    pub fn field(&self, random: &mut Rng) -> &'static str {
        if matches!(self.form, Form::Structure | Form::Packed) { pick(random, &[".x", ".y"]) } else { "" }
    }

    /// The initialiser of its `struct cells` in `compare.h`.
    pub fn description(&self) -> String {
        let kind = match self.number {
            (_, Range::Real) => "REAL",
            ("bool", _) => "TRUTH",
            _ => "INTEGER",
        };
        let (tag, skew) = (u8::from(self.form == Form::Packed), u8::from(self.form == Form::Unaligned));
        format!("{{{kind}, sizeof({}), sizeof({}), {tag}, {skew}}}", self.number.0, self.qualified())
    }

    pub fn features(&self) -> impl Iterator<Item = &'static str> + use<> {
        let of_form = match self.form {
            Form::Plain => None,
            Form::Macro => Some("macros"),
            Form::Volatile => Some("volatile"),
            Form::Unaligned | Form::Packed => Some("alignment"),
            Form::Structure => Some("structures"),
        };
        of_form.into_iter().chain(feature(self.number))
    }
}

pub fn feature(number: Number) -> Option<&'static str> {
    match number {
        ("_Float16", _) => Some("_Float16"),
        (_, Range::Bits(..=16)) => Some("narrow integers"),
        (_, Range::Real) => None,
        _ => Some("integers"),
    }
}
