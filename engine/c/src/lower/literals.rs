//! The values and types of literals.

use crate::{Dialect, read::syntax::code_points};
use optitrust_ast::{FloatType, IntType, Kind, Term, Type};

pub const LONG_LONG: IntType = IntType { name: "long long", ..IntType::LONG };
pub const UNSIGNED_LONG_LONG: IntType = IntType { name: "unsigned long long", ..IntType::UNSIGNED_LONG };

/// A number, or else the type of one whose value a term cannot hold.
pub fn number(text: &str, dialect: &Dialect) -> Result<Term, Option<Type>> {
    let text = text.to_ascii_lowercase().replace('\'', "");
    let hexadecimal = text.strip_prefix("0x");
    if !text.contains(if hexadecimal.is_some() { ['.', 'p'] } else { ['.', 'e'] }) {
        return integer(&text).ok_or(None);
    }
    if text.contains(['i', 'j']) {
        let real = number(&text.replace(['i', 'j'], ""), dialect).map_or_else(|ty| ty, |term| Some(term.ty().clone()));
        return Err(real.and_then(|ty| ty.as_float()).map(super::generic::complex));
    }
    let digits = hexadecimal.unwrap_or(&text);
    let (digits, ty) = match (digits.strip_suffix('f'), digits.strip_suffix('l')) {
        (Some(digits), _) => (digits, FloatType::Float),
        (_, Some(digits)) => (digits, FloatType::LongDouble),
        _ if dialect.has_single_constants => (digits, FloatType::Float),
        _ => (digits, FloatType::Double),
    };
    let value = match (hexadecimal, ty) {
        (None, FloatType::Float) => digits.parse::<f32>().map(f64::from).ok(),
        (None, _) => digits.parse().ok(),
        (Some(_), FloatType::Float) => hexadecimal_float(digits).map(|value| f64::from(value as f32)),
        (Some(_), _) => hexadecimal_float(digits),
    };
    match value {
        Some(value) if ty != FloatType::LongDouble => Ok(Term::new(Kind::Float(value), ty.into())),
        Some(_) => Err(Some(ty.into())),
        None => Err(None),
    }
}

fn integer(text: &str) -> Option<Term> {
    let digits = text.trim_end_matches(['u', 'l']);
    let suffix = &text[digits.len()..];
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", rest)) => (rest, 16),
        Some(("0b", rest)) => (rest, 2),
        _ => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let value = i128::from_str_radix(digits, radix).ok()?;
    let types = [IntType::INT, IntType::UNSIGNED, IntType::LONG, IntType::UNSIGNED_LONG, LONG_LONG, UNSIGNED_LONG_LONG];
    let is_allowed = |ty: &IntType| if suffix.contains('u') { !ty.signed } else { ty.signed || radix != 10 };
    let ty = types.into_iter().skip(2 * suffix.matches('l').count()).filter(is_allowed).find(|ty| ty.holds(value))?;
    Some(Term::new(Kind::Int(value), ty.into()))
}

/// The value, if it is exactly a normal `double`.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let bits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(4 * i32::try_from(fraction.len()).ok()?)?;
    let value = bits as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2);
    (bits as f64 as u128 == bits && (bits == 0 || value.is_normal())).then_some(value)
}

/// A plain character constant of one byte.
pub fn character(text: &str, dialect: &Dialect) -> Option<Term> {
    let inside =
        text.strip_prefix('\'')?.strip_suffix('\'').filter(|inside| inside.is_ascii() && !dialect.has_own_charset)?;
    let [value] = code_points(inside)[..] else { return None };
    let byte = u8::try_from(value).ok()?;
    Some(Term::int(if dialect.has_unsigned_char { byte.into() } else { byte.cast_signed().into() }))
}
