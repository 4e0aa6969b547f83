//! Polynomials as expressions: a sum of products, or nested by common factors.

use super::{
    expr::{Expr, Ty},
    poly::{Monomial, Poly, Ratio},
};
use optitrust_ast::BinOp;
use std::cmp::Reverse;

/// The sum of the terms, with the constant last and a positive term first.
pub fn sum(poly: &Poly, ty: Ty) -> Option<Expr> {
    add_terms(None, poly, ty)
}

fn add_terms(mut total: Option<Expr>, poly: &Poly, ty: Ty) -> Option<Expr> {
    let mut terms: Vec<_> = poly.terms().collect();
    terms.sort_by_key(|(monomial, _)| monomial.is_empty());
    if let Some(positive) = terms.iter().position(|(_, ratio)| ratio.top > 0).filter(|_| total.is_none()) {
        terms[..=positive].rotate_right(1);
    }
    for (monomial, ratio) in terms {
        total = Some(match total {
            None => product(monomial, ratio, ty)?,
            Some(total) => {
                let op = if ratio.top < 0 { BinOp::Sub } else { BinOp::Add };
                Expr::binary(op, total, product(monomial, Ratio { top: ratio.top.abs(), ..ratio }, ty)?)
            }
        });
    }
    Some(total.unwrap_or_else(|| Expr::int(0, ty)))
}

fn product(monomial: &Monomial, ratio: Ratio, ty: Ty) -> Option<Expr> {
    let digits = if ty == Ty::Float { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
    if ty.is_float() && ratio.top.abs().max(ratio.bottom) > 1 << digits {
        return None;
    }
    let factors = |sign: i32| -> Vec<Expr> {
        let repeated = monomial.iter().flat_map(|(factor, power)| (0..sign * power).map(move |_| factor));
        repeated.map(|factor| factor.clone().converted(ty)).collect()
    };
    let (mut above, mut below) = (factors(1), factors(-1));
    let mut coefficient = Expr::int(ratio.top, ty);
    if ratio.bottom.count_ones() > 1 {
        below.insert(0, Expr::int(ratio.bottom, ty));
    } else if ratio.bottom > 1 {
        coefficient = Expr::real(ratio.top as f64 / ratio.bottom as f64, ty);
    }
    match above.first_mut() {
        Some(_) if coefficient == Expr::int(1, ty) => {}
        Some(first) if coefficient == Expr::int(-1, ty) => *first = first.clone().negated(),
        // Indices are written `i * 32`, and formulas `2.0 * x`.
        Some(_) if !ty.is_float() => above.push(coefficient),
        _ => above.insert(0, coefficient),
    }
    let multiply = |factors: Vec<Expr>| factors.into_iter().reduce(|a, b| Expr::binary(BinOp::Mul, a, b));
    let above = multiply(above)?;
    Some(multiply(below).into_iter().fold(above, |above, below| Expr::binary(BinOp::Div, above, below)))
}

/// Horner's scheme: takes out `first` while any term has it, then the factor that most terms share, and so on.
pub fn nested(poly: &Poly, ty: Ty, first: Option<&Expr>) -> Option<Expr> {
    let has =
        |monomial: &Monomial, factor: &Expr, sign: i32| monomial.get(factor).is_some_and(|power| power * sign > 0);
    let count = |factor: &Expr, sign: i32| poly.terms().filter(|(monomial, _)| has(monomial, factor, sign)).count();
    let candidates = poly.factors().flat_map(|factor| [(factor, 1), (factor, -1)]);
    let commonest = candidates.min_by_key(|&(factor, sign)| Reverse(count(factor, sign)));
    let asked = first.map(|factor| (factor, 1)).filter(|&(factor, _)| count(factor, 1) > 0);
    let Some((factor, sign)) = asked.or(commonest.filter(|&(factor, sign)| count(factor, sign) > 1)) else {
        return common_coefficient(poly, ty);
    };
    let (with, without) = poly.split(|monomial, _| has(monomial, factor, sign));
    let quotient = with.times(&Poly::power(factor.clone(), -sign))?;
    let op = if sign > 0 { BinOp::Mul } else { BinOp::Div };
    let taken = match nested(&quotient, ty, first)? {
        one if one == Expr::int(1, ty) && sign > 0 => factor.clone().converted(ty),
        quotient => Expr::binary(op, quotient, factor.clone().converted(ty)),
    };
    match nested(&without, ty, None)? {
        rest if Some(&rest) == sum(&without, ty).as_ref() => add_terms(Some(taken), &without, ty),
        rest => Some(Expr::binary(BinOp::Add, taken, rest)),
    }
}

/// `(i + j) * 4` for `i * 4 + j * 4`.
fn common_coefficient(poly: &Poly, ty: Ty) -> Option<Expr> {
    let sizes: Vec<Ratio> = poly.terms().map(|(_, ratio)| Ratio { top: ratio.top.abs(), ..ratio }).collect();
    if sizes.len() < 2 || sizes[0] == Ratio::whole(1) || sizes.iter().any(|size| *size != sizes[0]) {
        return sum(poly, ty);
    }
    let signs = sum(&poly.map_coefficients(i128::signum), ty)?;
    product(&[(signs, 1)].into(), sizes[0], ty)
}
